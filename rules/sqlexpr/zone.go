package sqlexpr

import (
	_ "embed"
	"encoding/json"
	"strings"
)

// zoneNames are the regions that Java knows, one a line. Their case matters.
//
//go:embed zones.txt
var zoneNames string

var regions = wordSet(zoneNames)

// zoneAliases are Java's short names, by most of which the engines mean something else or nothing.
var zoneAliases = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
	"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare",
	"CET": "Europe/Brussels", "CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai",
	"EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", "EET": "Europe/Athens", "EST": "Etc/GMT+5",
	"HST": "Etc/GMT+10", "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo",
	"MET": "Europe/Brussels", "MIT": "Pacific/Apia", "MST": "Etc/GMT+7", "NET": "Asia/Yerevan",
	"NST": "Pacific/Auckland", "PLT": "Asia/Karachi", "PNT": "America/Phoenix", "PRT": "America/Puerto_Rico",
	"PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh", "WET": "Europe/Lisbon",
}

// Region returns the name that the engines have for a time zone that Spark knows by name.
func Region(name string) (string, bool) {
	if region, ok := zoneAliases[name]; ok {
		return region, true
	}
	return name, regions[name]
}

// region is Region in SQL, and NULL for an unknown name. The name has no space in it.
func (c *compiler) region(name value) value {
	if !c.postgres {
		return c.scalar(stringType, "region", name)
	}
	aliases, _ := json.Marshal(zoneAliases)
	return c.sql(stringType, "coalesce(CAST($2 AS jsonb) ->> $1, CASE WHEN strpos($3, ' ' || $1 || ' ') > 0 THEN $1 END)",
		name, c.text(string(aliases)), c.text(" "+strings.ReplaceAll(zoneNames, "\n", " ")))
}
