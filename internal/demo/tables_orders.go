package demo

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// The range of an order's total in cents, and that of the rare large order.
const (
	usualLimit            = 480_00
	largeFrom, largeLimit = 500_01, 900_00
)

func (s *shop) makeOrders() (orders, items, payments [][]string) {
	orders = [][]string{{"order_id", "customer_id", "status", "region", "amount", "currency", "ordered_at", "shipped_at"}}
	items = [][]string{{"order_id", "line_number", "sku", "quantity", "unit_price"}}
	payments = [][]string{{"payment_id", "order_id", "method", "amount", "paid_at"}}
	const history = 180 * day
	const gap = history / orderCount
	for i := range orderCount {
		id := strconv.Itoa(500001 + i)
		placed := s.now.Add(gap*time.Duration(i) + s.within(gap) - history)
		lines, total := s.makeBasket()
		items = append(items, s.itemRows(id, lines)...)
		buyer, status := s.buyer(placed), s.status(s.now.Sub(placed))
		amount := s.recordedAmount(total)
		orders = append(orders, []string{
			id, strconv.Itoa(buyer.id), s.spelling(status), buyer.region, money(amount), buyer.currency,
			placed.Format(time.DateTime), s.shippedAt(status, placed),
		})
		if status == "open" || status == "cancelled" {
			continue
		}
		if s.oneIn(900) {
			amount -= s.between(1, 4) * 100
		}
		payments = append(payments, []string{
			fmt.Sprintf("PAY-%06d", len(payments)), id, s.pick("card", "card", "card", "wallet", "wallet", "bank_transfer"),
			money(amount), s.after(placed, 20*time.Minute).Format(time.DateTime),
		})
	}
	return orders, items, payments
}

// buyer is a customer who had signed up by then or, rarely, one that does not exist.
func (s *shop) buyer(placed time.Time) customer {
	signedUp := customerCount - int(s.now.Sub(placed)/(customerHistory/customerCount)) - 1
	buyer := s.customers[s.IntN(signedUp)]
	if s.oneIn(700) {
		buyer.id += 80000
	}
	return buyer
}

func (s *shop) status(age time.Duration) string {
	switch {
	case s.oneIn(10):
		return "cancelled"
	case s.oneIn(60) || age < day && s.oneIn(2):
		return "open"
	case age < 3*day:
		return "paid"
	case age < 10*day || s.oneIn(12):
		return "shipped"
	case s.oneIn(75):
		return "refunded"
	}
	return "delivered"
}

func (s *shop) spelling(status string) string {
	switch {
	case status == "shipped" && s.oneIn(200), status == "delivered" && s.oneIn(4000):
		return strings.ToUpper(status[:1]) + status[1:]
	case status == "cancelled" && s.oneIn(400):
		return "canceled"
	}
	return status
}

func (s *shop) recordedAmount(total int) int {
	switch {
	case s.oneIn(2000):
		return -total
	case total > 50_00 && s.oneIn(2500):
		return total * 100 // Cents taken for whole units.
	}
	return total
}

func (s *shop) shippedAt(status string, placed time.Time) string {
	switch {
	case status == "open" || status == "paid" || status == "cancelled" || s.oneIn(500):
		return ""
	case s.oneIn(1200):
		return placed.Add(-day - s.within(day)).Format(time.DateTime)
	}
	return s.after(placed.Add(6*time.Hour), 2*day).Format(time.DateTime)
}

// after is a moment within span of start, and not in the future.
func (s *shop) after(start time.Time, span time.Duration) time.Time {
	return start.Add(min(s.within(span), s.now.Sub(start)))
}

type orderLine struct {
	product
	quantity int
}

// makeBasket draws baskets until one has a total of the wanted size.
func (s *shop) makeBasket() (lines []orderLine, total int) {
	low, high, mostOfOne := 0, usualLimit, 3
	if s.oneIn(200) {
		low, high, mostOfOne = largeFrom, largeLimit, 12
	}
	for {
		lines, total = lines[:0], 0
		for range s.between(1, 4) {
			line := orderLine{s.products[s.skewed(productCount)], 1 + s.skewed(mostOfOne)}
			lines, total = append(lines, line), total+line.cents*line.quantity
		}
		if low <= total && total <= high {
			return lines, total
		}
	}
}

func (s *shop) itemRows(orderID string, lines []orderLine) [][]string {
	var rows [][]string
	for i, line := range lines {
		if s.oneIn(2000) {
			line.quantity = 0
		}
		if s.oneIn(1500) {
			line.sku = fmt.Sprintf("OLD-%04d", s.between(1, 40))
		}
		row := []string{orderID, strconv.Itoa(i + 1), line.sku, strconv.Itoa(line.quantity), money(line.cents)}
		rows = append(rows, row)
		if s.oneIn(3000) {
			rows = append(rows, row)
		}
	}
	return rows
}
