package check

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/rules/sqlexpr"
)

// Fingerprint is DQX's rule_fingerprint.
func (c Check) Fingerprint() string {
	written, filter := rules.Map(c.Rule.Arguments().Fields...), rules.Null()
	if c.Rule.Filter() != "" {
		filter = rules.Text(c.Rule.Filter())
		if c.Func != nil && slices.ContainsFunc(c.Func.Params, func(p Param) bool { return p.Name == rowFilter.Name }) {
			written = written.With(rowFilter.Name, filter)
		}
	}
	return hash(rules.Map().With("arguments", written).With("criticality", rules.Text(string(c.Rule.Criticality()))).
		With("filter", filter).With("for_each_column", rules.Null()).
		With("function", rules.Text(c.Rule.Function())).With("name", rules.Text(c.Name())))
}

// Fingerprints returns DQX's rule_fingerprint for each check of the rule.
func Fingerprints(r rules.Rule) (fingerprints []string) {
	for _, c := range Expand(r) {
		fingerprints = append(fingerprints, c.Fingerprint())
	}
	return fingerprints
}

// StoredFingerprint is the rule_fingerprint of a checks table's row that holds a rule as it is written.
func StoredFingerprint(r rules.Rule) string {
	textOrNull := func(text string) rules.Value {
		if text == "" {
			return rules.Null()
		}
		return rules.Text(text)
	}
	each := rules.Null()
	if items := r.ForEachColumn().Items; len(items) > 0 {
		each = rules.List(slices.SortedFunc(slices.Values(items), func(a, b rules.Value) int { return slices.Compare(itemTexts(a), itemTexts(b)) })...)
	}
	return hash(rules.Map().With("arguments", rules.Map(r.Arguments().Fields...)).With("criticality", rules.Text(string(r.Criticality()))).
		With("filter", textOrNull(r.Filter())).With("for_each_column", each).
		With("function", rules.Text(r.Function())).With("name", textOrNull(r.Name())))
}

func itemTexts(item rules.Value) []string { return append(item.Strings(), item.Text) }

// SetFingerprint is DQX's rule_set_fingerprint.
func SetFingerprint(list []rules.Rule) string {
	var all []string
	for _, r := range list {
		all = append(all, Fingerprints(r)...)
	}
	slices.Sort(all)
	return hash(rules.Texts(all...))
}

func hash(v rules.Value) string {
	sum := sha256.Sum256([]byte(dqx.PythonJSON(v)))
	return hex.EncodeToString(sum[:])
}

// Identity is a hash that true duplicates share: rules with the same function, columns, filter and
// arguments, whatever their name, criticality and metadata, their defaults, the case of their
// columns, the spacing of their SQL and the order of their lists of values.
func Identity(r rules.Rule) string {
	if r.Function() == "sql_query" {
		r = r.WithArgument("query", rules.Text(violationsQuery(r))).WithArgument(violationsArgument, rules.Value{})
	}
	r = rewrite(r, func(p Param, text string) string {
		if tree := parseText(p.Kind, text); tree != nil {
			return canonicalTree(tree)
		} else if name, err := rules.ParseTableName(text); p.Kind == KindTable && err == nil {
			return name.Key()
		} else if columns, err := sqlexpr.ParseSchema(text); p.Kind == KindSchema && err == nil {
			return SchemaDDL(columns)
		}
		return text
	})
	var checks []string
	for _, c := range Expand(r) {
		checks = append(checks, hash(rules.List(rules.Text(r.Function()), rules.Text(r.Filter()), c.essence())))
	}
	slices.Sort(checks)
	return hash(rules.Texts(slices.Compact(checks)...))
}

// essence is the arguments that decide which rows fail, with their defaults.
func (c Check) essence() rules.Value {
	essence := c.Rule.Arguments()
	if c.Func == nil {
		return essence
	}
	for _, p := range c.Func.Params {
		v := arguments(c).value(p.Name)
		if n, ok := v.Number(); ok && p.Kind == KindNumber {
			v = rules.Float(n)
		}
		if p.Kind.itemKind() == KindLimit && v.IsSet() {
			v = rules.Texts(canonicalLimits(p.items(v))...)
		}
		if isBlank(v) || p.Name == customMessage.Name || p.Name == customName.Name {
			v = rules.Value{}
		}
		essence = essence.With(p.Name, v)
	}
	return essence
}

func canonicalLimits(items []rules.Value) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
		if e, err := literal(item); err == nil && item.Kind != rules.TextValue {
			texts[i] = sqlexpr.Format(e)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// canonicalSQL is the same for two spellings of one expression or query.
func canonicalSQL(text string) string {
	for _, kind := range []ParamKind{KindQuery, KindCondition} {
		if tree := parseText(kind, text); tree != nil {
			return canonicalTree(tree)
		}
	}
	return text
}

// canonicalTree changes the tree, which must be freshly parsed.
func canonicalTree(tree sqlexpr.Node) string {
	lower := func(parts []string) {
		for i, part := range parts {
			parts[i] = strings.ToLower(part)
		}
	}
	sqlexpr.Walk(tree, func(n sqlexpr.Node) bool {
		switch n := n.(type) {
		case *sqlexpr.ColumnRef:
			lower(n.Parts)
		case *sqlexpr.TableRef:
			lower(n.Parts)
		}
		return true
	})
	if query, ok := tree.(*sqlexpr.Query); ok {
		return sqlexpr.FormatQuery(query)
	}
	return sqlexpr.Format(tree.(sqlexpr.Expr))
}
