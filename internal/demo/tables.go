package demo

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The shop's size.
const (
	customerCount = 2_000
	productCount  = 300
	orderCount    = 25_000
)

const day = 24 * time.Hour

// WriteTables writes the tables of a small web shop, with a few defects, into dir. The same
// rows are written every time, with dates that end at now.
func WriteTables(dir string, now time.Time) error {
	s := &shop{Rand: rand.New(rand.NewPCG(2024, 1)), now: now.UTC().Truncate(time.Second)}
	customers, products := s.makeCustomers(), s.makeProducts()
	orders, items, payments := s.makeOrders()
	for name, content := range map[string]string{
		"sales/customers.csv": asCSV(customers), "sales/orders.csv": asCSV(orders), "sales/order_items.csv": asCSV(items),
		"catalog/products.csv": asCSV(products), "finance/payments.csv": asCSV(payments), "web/visits.jsonl": s.makeVisits(),
		"sales/revenue_by_segment.csv": "segment,revenue\nconsumer,2418305.12\nbusiness,497160.80\n",
		suppliersFile:                  strings.Replace(sample("suppliers.csv"), "Lead days", "Lead time", 1),
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			return fmt.Errorf("writing the demo's tables: %w", err)
		}
	}
	return nil
}

// suppliersFile is as a spreadsheet saves it, with a title, decimal commas and one line too long.
const suppliersFile = "catalog/suppliers.csv"

// renameSuppliersColumn leaves a rule in need of repair.
func renameSuppliersColumn(dir string) error {
	return os.WriteFile(filepath.Join(dir, suppliersFile), []byte(sample("suppliers.csv")), 0o644)
}

func asCSV(rows [][]string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // a builder cannot fail
	return text.String()
}

// shop holds what later tables refer to, and the dice.
type shop struct {
	*rand.Rand
	now       time.Time
	customers []customer
	products  []product
}

// oneIn is true once in n times, on average.
func (s *shop) oneIn(n int) bool { return s.IntN(n) == 0 }

func (s *shop) between(low, high int) int { return low + s.IntN(high-low+1) }

func (s *shop) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

// skewed picks an index below n, the low ones more often.
func (s *shop) skewed(n int) int { return int(s.Float64() * s.Float64() * float64(n)) }

func (s *shop) within(span time.Duration) time.Duration {
	return time.Duration(s.Int64N(int64(span))).Truncate(time.Second)
}

func money(cents int) string { return fmt.Sprintf("%.2f", float64(cents)/100) }
