package sqlexpr_test

import (
	"slices"
	"testing"

	"dqstudio/rules/sqlexpr"
)

func TestWhichColumnsOfAQueryMayHoldAnEmail(t *testing.T) {
	for _, tt := range []struct {
		query, column string
		want          bool
	}{
		{"SELECT id, email FROM t", "EMAIL", true},
		{"SELECT id, email FROM t WHERE email LIKE 'a%'", "id", false},
		{"SELECT * FROM t", "id", false},
		{"SELECT o.*, c.Email AS id2 FROM o JOIN c USING (email)", "id", false},
		{"SELECT upper(c.email) AS id FROM t c", "id", true},
		{"SELECT email AS a, a AS b FROM t", "b", true},
		{"WITH x AS (SELECT email AS a FROM t) SELECT * FROM (SELECT a || '' AS b FROM x) y", "b", true},
		{"WITH x (a) AS (SELECT email FROM t) SELECT a FROM x", "a", true},
		{"SELECT a FROM (SELECT * FROM t) x (a, b)", "a", true},
		{"SELECT a FROM t x (a, b)", "a", true},
		{"SELECT id FROM t UNION ALL SELECT email FROM t", "id", true},
		{"SELECT id FROM t UNION ALL SELECT * FROM (SELECT email AS a FROM t) x", "id", true},
		{"SELECT id FROM t EXCEPT SELECT email FROM t", "id", false},
		{"SELECT upper(email) FROM t", "upper(email)", true},
		{"SELECT * FROM a JOIN b ON a.id = b.id", "email_2", true},
		{"SELECT email.domain FROM t", "domain", true},
		{"SELECT email.* FROM t", "domain", true},
		{"SELECT to_json(struct(*)) AS j FROM t", "j", true},
		{"SELECT part FROM t LATERAL VIEW explode(split(email, '@')) p AS part", "part", true},
		{"SELECT (SELECT max(email) FROM t) AS m", "m", true},
		{"SELECT to_json(x) AS j FROM t x", "j", true},
		{"SELECT id, count(*), count(DISTINCT email) AS n FROM t GROUP BY id", "n", false},
		{"SELECT id FROM t WHERE id IN (SELECT length(email) FROM t)", "id", false},
	} {
		query, err := sqlexpr.ParseQuery(tt.query)
		if err != nil {
			t.Fatalf("%s: %v", tt.query, err)
		}
		names := sqlexpr.FlowOf(query).Column(tt.column)
		if got := slices.Contains(names, "email") || slices.Contains(names, sqlexpr.EveryName); got != tt.want {
			t.Errorf("%s: %s comes from %v", tt.query, tt.column, names)
		}
	}
}
