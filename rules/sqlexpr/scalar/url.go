package scalar

import (
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// urlText matches what java.net.URI allows everywhere, and the given punctuation.
func urlText(punctuation string) string {
	return `(?:[\w!.~'()*;:&=+$,` + punctuation + `-]|%[0-9a-fA-F]{2}|[^\x00-\x{9f}\p{Z}])`
}

// Spark reads URLs by the grammar of java.net.URI, which is stricter than net/url.
var (
	urlParts      = regexp.MustCompile(`(?s)^(?:(?P<PROTOCOL>[^:/?#]*):)?(?P<rest>(?://(?P<AUTHORITY>[^/?#]*))?(?P<FILE>(?P<PATH>[^?#]*)(?:\?(?P<QUERY>[^#]*))?))(?:#(?P<REF>.*))?$`)
	validScheme   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*$`)
	validPath     = regexp.MustCompile(`^` + urlText(`@/`) + `*$`)
	validQuery    = regexp.MustCompile(`^` + urlText(`@/?\[\]`) + `*$`)
	validRegistry = regexp.MustCompile(`^` + urlText(`@`) + `*$`)
	server        = regexp.MustCompile(`^(?:(?P<USERINFO>` + urlText("") + `*)@)?(?P<HOST>\[[^\]]*\]|[a-zA-Z0-9.-]+)(?::(?P<port>\d*))?$`)
	validHost     = regexp.MustCompile(`^(?:(?:` + octet + `\.){3}` + octet + `|(?:` + label + `|(?:` + label + `\.)+[a-zA-Z]` + labelEnd + `)\.?)$`)
)

const (
	octet    = `0*(?:25[0-5]|2[0-4]\d|1?\d?\d)`
	labelEnd = `(?:[a-zA-Z0-9-]*[a-zA-Z0-9])?`
	label    = `[a-zA-Z0-9]` + labelEnd
)

// namedGroups has only those groups that took part in the match.
func namedGroups(pattern *regexp.Regexp, text string) map[string]string {
	groups, at := map[string]string{}, pattern.FindStringSubmatchIndex(text)
	for i, name := range pattern.SubexpNames() {
		if at != nil && name != "" && at[2*i] >= 0 {
			groups[name] = text[at[2*i]:at[2*i+1]]
		}
	}
	return groups
}

// urlPart takes a URL and Spark's name for a part. The part "" is the whole URL, if that is valid.
func urlPart(args []string) (any, error) {
	parts, valid := readURL(args[0])
	parts[""] = args[0]
	part, ok := parts[args[1]]
	return orNull(part, valid && ok && args[1] == strings.ToUpper(args[1])), nil
}

func readURL(text string) (parts map[string]string, valid bool) {
	parts = namedGroups(urlParts, text)
	scheme, absolute := parts["PROTOCOL"]
	rest := parts["rest"]
	if absolute && (!validScheme.MatchString(scheme) || rest == "") || !validQuery.MatchString(parts["REF"]) || rest == "//" && !strings.Contains(text, "#") {
		return parts, false
	}
	if absolute && rest[0] != '/' {
		// Such as mailto:a@example.org, which has no path.
		maps.DeleteFunc(parts, func(name, _ string) bool { return name != "PROTOCOL" && name != "REF" })
		return parts, validQuery.MatchString(rest)
	}
	authority := parts["AUTHORITY"]
	if authority == "" {
		delete(parts, "AUTHORITY")
	}
	named, isServer := readServer(authority)
	if isServer {
		maps.Copy(parts, named)
	}
	return parts, (isServer || validRegistry.MatchString(authority)) && validPath.MatchString(parts["PATH"]) && validQuery.MatchString(parts["QUERY"])
}

func readServer(authority string) (parts map[string]string, valid bool) {
	parts = namedGroups(server, authority)
	if _, err := strconv.ParseInt("0"+parts["port"], 10, 32); err != nil {
		return nil, false
	}
	if bracketed, ok := strings.CutPrefix(parts["HOST"], "["); ok {
		address, err := netip.ParseAddr(strings.TrimSuffix(bracketed, "]"))
		return parts, err == nil && address.Is6()
	}
	return parts, validHost.MatchString(parts["HOST"])
}

func urlDecode(args []string) (any, error) {
	decoded, malformed := url.QueryUnescape(args[0])
	text, err := unicode.UTF8.NewDecoder().String(decoded)
	return orNull(text, malformed == nil), err
}
