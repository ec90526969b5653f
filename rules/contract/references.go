package contract

import (
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// References lists the names of the tables that the clauses read and the contract does not describe.
// A name in a query may turn out to be no table's.
func (c Contract) References() (names []string) {
	for _, table := range c.Tables {
		for _, clause := range table.Clauses {
			for _, name := range clause.references() {
				if _, declared := c.TableCalled(name); !declared && !lists.ContainsFold(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func (c Clause) references() (names []string) {
	switch promise := c.Promise.(type) {
	case Query:
		return lists.Map(native.Mentions(promise.SQL), func(m native.Mention) string { return rules.JoinName(m.Parts...) })
	case Measure:
		if query, err := sqlexpr.ParseQuery(promise.SQL); err == nil {
			for _, table := range sqlexpr.Tables(query) {
				if !table.Placeholder {
					names = append(names, table.Name())
				}
			}
		}
	case Reference:
		return []string{promise.Table}
	case Check, Condition:
		rule, _ := c.RowRule(rules.Table{})
		return check.Tables(rule)
	}
	return names
}

// Relocate gives the tables that a rule names the names that locate returns, unless that is "".
func Relocate(rule rules.Rule, locate func(name string) string) rules.Rule {
	for _, name := range check.Tables(rule) {
		from, _ := rules.ParseTableName(name)
		if to, err := rules.ParseTableName(locate(name)); err == nil {
			rule = check.RenameTable(rule, from, to)
		}
	}
	return rule
}
