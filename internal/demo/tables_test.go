package demo

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

func TestWriteTablesPlantsFewDefects(t *testing.T) {
	dir, now := t.TempDir(), time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	if err := WriteTables(dir, now); err != nil {
		t.Fatal(err)
	}
	read := func(name string) [][]string {
		file, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		rows, err := csv.NewReader(file).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return rows[1:]
	}
	byKey := func(rows [][]string) map[string][]string {
		keyed := map[string][]string{}
		for _, row := range rows {
			keyed[row[0]] = row
		}
		return keyed
	}
	number := func(text string) float64 {
		value, _ := strconv.ParseFloat(text, 64)
		return value
	}
	customers, orders, items := read("sales/customers.csv"), read("sales/orders.csv"), read("sales/order_items.csv")
	products, payments := read("catalog/products.csv"), read("finance/payments.csv")
	customer, order, product := byKey(customers), byKey(orders), byKey(products)
	all := func([]string) bool { return true }
	for name, tt := range map[string]struct {
		rows      [][]string
		where     func(row []string) bool
		low, high int
	}{
		"customers":           {customers, all, 2000, 2000},
		"orders":              {orders, all, 25000, 25000},
		"items":               {items, all, 57000, 63000},
		"products":            {products, all, 300, 300},
		"payments":            {payments, all, 21000, 23000},
		"missing emails":      {customers, func(r []string) bool { return r[1] == "" }, 5, 60},
		"UK":                  {customers, func(r []string) bool { return r[2] == "UK" }, 3, 30},
		"repeated customers":  {customers, func(r []string) bool { return !slices.Equal(r, customer[r[0]]) }, 5, 5},
		"refunded":            {orders, func(r []string) bool { return r[2] == "refunded" }, 200, 300},
		"Shipped":             {orders, func(r []string) bool { return r[2] == "Shipped" }, 3, 30},
		"large orders":        {orders, func(r []string) bool { return number(r[4]) > 500 && number(r[4]) <= 900 }, 90, 160},
		"negative amounts":    {orders, func(r []string) bool { return number(r[4]) < 0 }, 3, 30},
		"huge amounts":        {orders, func(r []string) bool { return number(r[4]) > 5000 }, 3, 30},
		"no shipping time":    {orders, func(r []string) bool { return r[2] == "delivered" && r[7] == "" }, 3, 70},
		"shipped too early":   {orders, func(r []string) bool { return r[7] != "" && r[7] < r[6] }, 3, 40},
		"in the future":       {orders, func(r []string) bool { return max(r[6], r[7]) > now.Format(time.DateTime) }, 0, 0},
		"in the last hour":    {orders, func(r []string) bool { return r[6] > now.Add(-time.Hour).Format(time.DateTime) }, 1, 10},
		"unknown customers":   {orders, func(r []string) bool { return customer[r[1]] == nil }, 3, 60},
		"zero quantities":     {items, func(r []string) bool { return r[3] == "0" }, 3, 60},
		"unknown skus":        {items, func(r []string) bool { return product[r[2]] == nil }, 3, 70},
		"mismatched payments": {payments, func(r []string) bool { return r[3] != order[r[1]][4] }, 3, 50},
	} {
		count := 0
		for _, row := range tt.rows {
			if tt.where(row) {
				count++
			}
		}
		if count < tt.low || count > tt.high {
			t.Errorf("%s: %d rows, want %d to %d", name, count, tt.low, tt.high)
		}
	}
}
