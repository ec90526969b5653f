package demo

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// The shop's size.
const (
	customerCount = 2_000
	productCount  = 300
	orderCount    = 25_000
)

const day = 24 * time.Hour

// WriteTables writes the CSV tables of a small web shop, with a few defects, into dir. The same
// rows are written every time, with dates that end at now.
func WriteTables(dir string, now time.Time) error {
	s := &shop{Rand: rand.New(rand.NewPCG(2024, 1)), now: now.UTC().Truncate(time.Second)}
	customers, products := s.makeCustomers(), s.makeProducts()
	orders, items, payments := s.makeOrders()
	for name, rows := range map[string][][]string{
		"sales/customers.csv": customers, "sales/orders.csv": orders, "sales/order_items.csv": items,
		"catalog/products.csv": products, "finance/payments.csv": payments,
	} {
		if err := writeCSV(filepath.Join(dir, name), rows); err != nil {
			return fmt.Errorf("writing the demo's tables: %w", err)
		}
	}
	return nil
}

func writeCSV(path string, rows [][]string) error {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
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
