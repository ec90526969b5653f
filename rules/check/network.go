package check

import (
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const (
	ipv4Number  = `(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	ipv4Pattern = `(?:` + ipv4Number + `\.){3}` + ipv4Number
)

// ipv6Pattern is the grammar of RFC 3986, section 3.2.2, and an optional zone. In it, h is a group
// of digits and L the last two groups.
var ipv6Pattern = strings.NewReplacer("h", hexDigit+"{1,4}", "L", "(?:"+hexDigit+"{1,4}:"+hexDigit+"{1,4}|"+ipv4Pattern+")").Replace(
	`(?:(?:(?:h:){6}|::(?:h:){5}|(?:h)?::(?:h:){4}|(?:(?:h:)?h)?::(?:h:){3}|(?:(?:h:){0,2}h)?::(?:h:){2}|(?:(?:h:){0,3}h)?::h:|(?:(?:h:){0,4}h)?::)L` +
		`|(?:(?:h:){0,5}h)?::h|(?:(?:h:){0,6}h)?::)(?:%[^%/\s]+)?`)

// network is the parameter for a block of the same family as the example.
func network(example string) Param {
	return required("cidr_block", "Network", KindText, "An address and a length, such as "+example+".").checked(func(v rules.Value) string {
		if block, err := netip.ParsePrefix(v.Text); err == nil && block.Addr().Is4() == netip.MustParsePrefix(example).Addr().Is4() {
			return ""
		}
		return "must be a network such as " + example
	})
}

// bounds returns the first and last address of the rule's network.
func (b *binder) bounds() (first, last []byte) {
	block := netip.MustParsePrefix(b.text("cidr_block")).Masked()
	first = block.Addr().AsSlice()
	last = slices.Clone(first)
	for bit := block.Bits(); bit < 8*len(last); bit++ {
		last[bit/8] |= 0x80 >> (bit % 8)
	}
	return first, last
}

const outsideNetwork = "CASE WHEN $2 THEN $3 < $4 OR $3 > $5 ELSE $1 IS NOT NULL END"

func failsIPv4Network(b *binder) sqlexpr.Expr {
	text := b.asWritten("column")
	first, last := b.bounds()
	return sqlexpr.Build(outsideNetwork, text, matchesWhole(text, ipv4Pattern),
		sqlexpr.Build("$1 * 65536 + $2", numberPair(text, 1), numberPair(text, 3)),
		sqlexpr.Int(int64(binary.BigEndian.Uint32(first))), sqlexpr.Int(int64(binary.BigEndian.Uint32(last))))
}

// numberPair reads two neighbouring numbers of a dotted address as one.
func numberPair(dotted sqlexpr.Expr, first int64) sqlexpr.Expr {
	return sqlexpr.Build("try_cast(split_part($1, '.', $2) AS BIGINT) * 256 + try_cast(split_part($1, '.', $3) AS BIGINT)",
		dotted, sqlexpr.Int(first), sqlexpr.Int(first+1))
}

func failsIPv6Network(b *binder) sqlexpr.Expr {
	text := b.asWritten("column")
	first, last := b.bounds()
	return sqlexpr.Build(outsideNetwork, text, matchesWhole(text, ipv6Pattern), ipv6Digits(text),
		sqlexpr.String(hex.EncodeToString(first)), sqlexpr.String(hex.EncodeToString(last)))
}

// ipv6Digits spells a valid address as 32 hexadecimal digits, which then sort as addresses do.
func ipv6Digits(text sqlexpr.Expr) sqlexpr.Expr {
	address := sqlexpr.Build("split_part($1, '%', 1)", text)
	tail := replaced(address, `\A.*:`, "")
	groups := sqlexpr.Build("lower(CASE WHEN contains($1, '.') THEN concat(':', $2, hex($3), ':', hex($4)) ELSE concat(':', $1) END)",
		address, replaced(address, `[0-9.]+\z`, ""), numberPair(tail, 1), numberPair(tail, 3))
	// Each group is padded to four digits and loses its colon, so that only the colon of "::" stays.
	digits := replaced(replaced(groups, `:([0-9a-f])`, ":000$1"), `:0*([0-9a-f]{4})`, "$1")
	return sqlexpr.Build("concat(rpad($1, 32 - length($2), '0'), $2)",
		sqlexpr.Build("split_part($1, ':', 1)", digits), replaced(digits, `\A[0-9a-f]*:*`, ""))
}
