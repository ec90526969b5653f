//go:build cgo

package runner

import (
	"os"
	"strings"
	"testing"
)

func TestTheBenchmarkReadsItsTableTwiceOnSpark(t *testing.T) {
	var verdicts [2]string
	for i, r := range []*rig{sparkRig(t), duckRig(t)} {
		r.create("orders", "SELECT range AS o_orderkey FROM range(1, 5000)")
		r.create("lineitem", `SELECT n // 4 AS l_orderkey, nullif(n % 503, 2) AS l_partkey, n AS l_suppkey, (n % 4 + n % 1009 // 1008)::INT AS l_linenumber,
			(n % 52)::DECIMAL(15,2) AS l_quantity, (n - 5)::DECIMAL(15,2) AS l_extendedprice, (n % 12 / 100)::DECIMAL(15,2) AS l_discount,
			(n % 10 / 100)::DECIMAL(15,2) AS l_tax, ['A', 'N', 'R', 'X'][n % 4 + 1] AS l_returnflag, ['F', 'O'][n % 2 + 1] AS l_linestatus,
			DATE '2024-01-02' AS l_shipdate, DATE '2024-01-01' + (n % 9)::INT AS l_receiptdate, 'NONE' AS l_shipinstruct,
			['AIR', 'REG AIR', 'air'][n % 3 + 1] AS l_shipmode, repeat('x', n % 47) AS l_comment FROM range(20000) t(n)`)
		request := r.request("lineitem", string(must(os.ReadFile("../../bench/lineitem/rules.yml"))(t)))
		request.Examples = 0
		got := r.run(request)
		for check := range got.Checks {
			verdicts[i] += got.verdict(check) + "\n"
		}
		if r.spark != nil {
			plan := r.spark.Query("EXPLAIN " + r.engine.statements[0])[0][0]
			scans := strings.Count(plan, "FileScan parquet [l_")
			if len(r.engine.statements) != 1 || scans == 0 || scans > 2 {
				t.Errorf("%d statements, of which the first reads lineitem %d times:\n%s", len(r.engine.statements), scans, plan)
			}
		}
	}
	if verdicts[0] != verdicts[1] || strings.Contains(verdicts[0], "not_evaluated") || strings.Count(verdicts[0], "failed") < 12 {
		t.Errorf("Spark gives\n%s\nDuckDB gives\n%s", verdicts[0], verdicts[1])
	}
}
