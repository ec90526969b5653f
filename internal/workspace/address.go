package workspace

import (
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"dqstudio/rules"
)

// Address is a databricks:// URL: databricks://HOST/sql/1.0/warehouses/ID?catalog=C&profile=P.
type Address struct {
	Config
	Options url.Values
}

// IsAddress reports whether text is meant as one.
func IsAddress(text string) bool { return strings.HasPrefix(text, "databricks://") }

// ParseAddress takes the options named besides profile and o, the workspace's id.
// The host and the warehouse may be left to
// the SDK's variables or profile. No error repeats the text, which may hold a secret by mistake.
func ParseAddress(text string, options ...string) (Address, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.User != nil {
		return Address{}, rules.Errorf(rules.ErrInvalid, "write databricks://HOST/sql/1.0/warehouses/ID, and leave the credentials to DATABRICKS_TOKEN or a profile")
	}
	address := Address{Config{Host: parsed.Host, Profile: parsed.Query().Get("profile"), WorkspaceID: parsed.Query().Get("o")}, parsed.Query()}
	if id := path.Base(parsed.Path); id != "." && id != "/" {
		address.WarehouseID = id
	}
	if usual := os.Getenv("DATABRICKS_HOST"); strings.HasSuffix(strings.TrimSuffix(usual, "/"), "://"+parsed.Host) {
		address.Host = usual
	}
	options = append(options, "profile", "o")
	for name := range address.Options {
		if !slices.Contains(options, name) {
			return Address{}, rules.Errorf(rules.ErrInvalid, "a databricks:// address has no option %q here, only %s", name, strings.Join(options, ", "))
		}
	}
	return address, nil
}
