package plan

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// Keys are checked by finding the few that fail, so that the scan tests each row against a short
// list and not against a table of every key. Whole-number keys are gathered as bitmaps: a row of the
// engine's hash table then holds a block of 64 keys. Other keys are hashed and sorted.

// maxListed is the most keys that a statement spells out. With more, the plain join is used.
const maxListed = 100_000

// ask runs a probe, and reports whether it gave all of its rows within a limit.
func (b *builder) ask(width, limit int, format string, args ...any) ([][]rules.Cell, bool) {
	if b.probe == nil || b.err != nil {
		return nil, false
	}
	rows, err := b.probe(Statement{fmt.Sprintf(format, args...) + " LIMIT " + strconv.Itoa(limit+1), width})
	return rows, err == nil && len(rows) <= limit
}

// among is the condition that a BIGINT is one of some numbers.
func (b *builder) among(sql string, numbers []int64) string {
	if len(numbers) == 0 {
		return never
	}
	slices.Sort(numbers) // the same data gives the same statement
	return fmt.Sprintf(b.dialect().amongNumbers, sql, strings.Join(lists.Map(numbers, func(n int64) string { return strconv.FormatInt(n, 10) }), ","))
}

func (b *builder) listed(sql string, numbers []int64) (sqlexpr.Expr, bool) {
	if len(numbers) == 0 {
		return sqlexpr.Bool(false), true
	}
	return sqlexpr.Raw(b.among(sql, numbers), booleanType), len(numbers) <= maxListed
}

// bitmaps is the FROM clause for a code's rows, with the columns block and bit. A NULL code gives a
// block whose bitmap is NULL, which meets no condition.
func (b *builder) bitmaps(code, from string) string {
	return fmt.Sprintf("(SELECT code >> 6 AS block, %s AS bit FROM (SELECT %s AS code FROM %s %s) coded) spread",
		fmt.Sprintf(b.dialect().bit, "code & 63"), code, from, rowAlias)
}

// word reads a bitmap, which one engine prints with a sign and the other without.
func word(cell rules.Cell) uint64 {
	if unsigned, err := strconv.ParseUint(cell.Text, 10, 64); err == nil {
		return unsigned
	}
	return uint64(integer(cell))
}

func appendCodes(codes []int64, block int64, bitmap uint64) []int64 {
	for ; bitmap != 0; bitmap &= bitmap - 1 {
		codes = append(codes, block<<6+int64(bits.TrailingZeros64(bitmap)))
	}
	return codes
}

// narrowed keeps the rows of r whose key the sample may have, since no others are looked up.
func (b *builder) narrowed(r relation, its []sqlexpr.Expr, key check.Key) (relation, bool) {
	if b.probe == nil || b.Sample == nil || key.NullSafe || len(b.step.windows) > 0 {
		return r, false
	}
	for i, part := range key.Parts {
		if ours, theirs := b.compiled(b.table.Columns, part), b.compiled(r.columns, its[i]); ours.Type.String() == theirs.Type.String() {
			sampled := fmt.Sprintf("(%s IN (SELECT %s FROM %s %s))", theirs.SQL, ours.SQL, b.Sample.Relation, rowAlias)
			r = r.Where(sqlexpr.Raw(sampled, booleanType)).(relation)
		}
	}
	return r, true
}

func (b *builder) probeRepeats(keyed relation, key check.Key) (sqlexpr.Expr, bool) {
	if b.probe == nil {
		return nil, false
	}
	packed, ok := b.pack(keyed, key)
	if !ok {
		return b.probeRepeatedHashes(keyed, key)
	}
	code := packed.code(keyed, key.Parts)
	surplus := "count(*) - " + fmt.Sprintf(b.dialect().bitCount, "bit_or(bit)")
	blocks, ok := b.ask(3, maxListed, "SELECT block, bit_or(bit) - bit_xor(bit), %s FROM %s GROUP BY block HAVING %[1]s > 0", surplus, b.bitmaps(code, keyed.source()))
	if !ok {
		return nil, false
	}
	var repeated, unclear []int64
	for _, row := range blocks {
		// XOR clears the bit of a key that occurs an even number of times. If each such key accounts
		// for one surplus row and none is left over, they are the block's only repeats.
		if even := word(row[1]); int64(bits.OnesCount64(even)) == integer(row[2]) {
			repeated = appendCodes(repeated, integer(row[0]), even)
		} else {
			unclear = append(unclear, integer(row[0]))
		}
	}
	if len(unclear) > 0 {
		rows, ok := b.ask(1, maxListed, "SELECT code FROM (SELECT %s AS code FROM %s %s) coded WHERE %s GROUP BY code HAVING count(*) > 1",
			code, keyed.source(), rowAlias, b.among("code >> 6", unclear))
		if !ok {
			return nil, false
		}
		repeated = append(repeated, firstColumn(rows)...)
	}
	return b.listed(code, repeated)
}

func firstColumn(rows [][]rules.Cell) []int64 {
	return lists.Map(rows, func(row []rules.Cell) int64 { return integer(row[0]) })
}

func (b *builder) probeRepeatedHashes(keyed relation, key check.Key) (sqlexpr.Expr, bool) {
	if b.dialect().hash == "" {
		return nil, false
	}
	parts := commas(lists.Map(key.Parts, b.sql))
	hash := fmt.Sprintf(b.dialect().hash, parts)
	rows, ok := b.ask(1, maxListed, "SELECT DISTINCT code FROM (SELECT code, lag(code) OVER (ORDER BY code) AS previous "+
		"FROM (SELECT %s AS code FROM %s %s) hashed) sorted WHERE code = previous", hash, keyed.source(), rowAlias)
	if !ok {
		return nil, false
	}
	hashes := firstColumn(rows)
	if len(hashes) > 0 {
		// The hashes stand for their keys only if no two different keys share one.
		keys, ok := b.ask(1, 1, "SELECT count(*) FROM (SELECT DISTINCT %s FROM %s %s WHERE %s) found", parts, keyed.source(), rowAlias, b.among(hash, hashes))
		if !ok || integer(keys[0][0]) != int64(len(hashes)) {
			return nil, false
		}
	}
	repeats, ok := b.listed(hash, hashes)
	return sqlexpr.And(repeats, key.Complete()), ok
}

func (b *builder) probeOrphans(parents relation, its []sqlexpr.Expr, key check.Key) (sqlexpr.Expr, bool) {
	if b.probe == nil || b.step.TableWide || !b.packable(parents, its) {
		return nil, false
	}
	children := relation{builder: b, columns: b.table.Columns, from: b.judged().Relation}
	packed, ok := b.pack(children, key)
	if !ok {
		return nil, false
	}
	code := packed.code(children, key.Parts)
	const side = "(SELECT block, bit_or(bit) AS bits FROM %s GROUP BY block)"
	blocks, ok := b.ask(2, maxListed, "SELECT block, missing FROM (SELECT block, child.bits - (child.bits & coalesce(parent.bits, 0)) AS missing "+
		"FROM "+side+" child LEFT JOIN "+side+" parent USING (block)) compared WHERE missing <> 0",
		b.bitmaps(code, children.source()), b.bitmaps(packed.code(parents, its), packed.within(parents, its).source()))
	if !ok {
		return nil, false
	}
	var orphans []int64
	for _, row := range blocks {
		orphans = appendCodes(orphans, integer(row[0]), word(row[1]))
	}
	return b.listed(code, orphans)
}
