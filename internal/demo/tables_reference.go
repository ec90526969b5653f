package demo

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// customerHistory is how long ago the first customer signed up.
const customerHistory = 3 * 365 * day

type market struct{ country, region, currency string }

// markets are in order of size.
var markets = []market{
	{"US", "US", "USD"}, {"DE", "EU", "EUR"}, {"GB", "EU", "GBP"}, {"FR", "EU", "EUR"}, {"AU", "APAC", "AUD"},
	{"NL", "EU", "EUR"}, {"CA", "US", "CAD"}, {"SG", "APAC", "SGD"}, {"ES", "EU", "EUR"}, {"IT", "EU", "EUR"},
	{"NZ", "APAC", "NZD"}, {"IE", "EU", "EUR"},
}

type customer struct {
	id int
	market
}

func (s *shop) makeCustomers() [][]string {
	rows := [][]string{{"customer_id", "email", "country", "segment", "signup_date", "marketing_opt_in"}}
	for i := range customerCount {
		c := customer{10001 + i, markets[s.skewed(len(markets))]}
		if i%400 == 217 {
			c.id--
		}
		s.customers = append(s.customers, c)
		country, segment := c.country, "consumer"
		if country == "GB" && s.oneIn(20) {
			country = "UK"
		}
		if s.oneIn(6) {
			segment = "business"
		}
		signup := s.now.Add(customerHistory/customerCount*time.Duration(i) - customerHistory)
		rows = append(rows, []string{strconv.Itoa(c.id), s.email(), country, segment, signup.Format(time.DateOnly), strconv.FormatBool(s.IntN(5) < 2)})
	}
	return rows
}

func (s *shop) email() string {
	mailbox := s.pick("amber", "brisk", "cedar", "dusk", "fern", "lunar", "mossy", "north", "quiet", "slate") +
		s.pick(".", "_", "") + s.pick("otter", "finch", "kite", "harbor", "maple", "comet", "pebble", "ridge") + strconv.Itoa(s.between(1, 9999))
	domain := s.pick("example.com", "example.org", "example.net", "mail.example.com")
	switch {
	case s.oneIn(70):
		return ""
	case s.oneIn(400):
		return mailbox + "@example"
	case s.oneIn(150):
		return mailbox + s.pick(".", "@@", " @", " at ") + domain
	}
	return mailbox + "@" + domain
}

type product struct {
	sku   string
	cents int
}

var categories = []struct {
	name, prefix string
	things       []string
}{
	{"Home", "HOM", []string{"Table lamp", "Throw blanket", "Wall clock", "Door mat", "Picture frame", "Vase"}},
	{"Kitchen", "KIT", []string{"Frying pan", "Kettle", "Cutting board", "Mixing bowl", "Pepper mill", "Teapot"}},
	{"Garden", "GAR", []string{"Watering can", "Planter", "Pruning shears", "Bird feeder", "Lantern", "Trowel"}},
	{"Office", "OFF", []string{"Desk organizer", "Notebook", "Monitor stand", "Pen set", "Letter tray", "Desk mat"}},
	{"Outdoor", "OUT", []string{"Day pack", "Water bottle", "Camp stool", "Head torch", "Picnic rug", "Hammock"}},
}

var finishes = []string{"black", "white", "sand", "olive", "navy", "rust", "grey", "teal", "ochre", "plum"}

func (s *shop) makeProducts() [][]string {
	rows := [][]string{{"sku", "name", "category", "list_price", "weight_kg", "discontinued"}}
	for i := range productCount {
		category, variant := categories[i%len(categories)], i/len(categories)
		p := product{fmt.Sprintf("%s-%04d", category.prefix, i+1), (5+s.skewed(140))*100 + 99}
		switch i % 140 {
		case 61:
			p.sku = strings.ToLower(p.sku)
		case 113:
			p.sku = strings.Replace(p.sku, "-", "", 1)
		}
		s.products = append(s.products, p)
		name := category.things[variant%len(category.things)] + ", " + finishes[variant/len(category.things)]
		weight := fmt.Sprintf("%.2f", 0.1+float64(s.skewed(600))/100)
		if s.oneIn(40) {
			weight = ""
		}
		rows = append(rows, []string{p.sku, name, category.name, money(p.cents), weight, strconv.FormatBool(s.oneIn(14))})
	}
	return rows
}

// makeVisits returns JSON Lines with a nested column.
func (s *shop) makeVisits() string {
	const visitCount = 1_000
	var lines strings.Builder
	for i := range visitCount {
		fmt.Fprintf(&lines, `{"visit_id": %d, "started_at": %q, "pages": %d, "device": {"kind": %q, "language": %q}}`+"\n",
			i+1, s.now.Add(-s.within(7*day)).Format(time.RFC3339), 1+s.skewed(20), s.pick("phone", "phone", "tablet", "desktop"), s.pick("en", "de", "fr"))
	}
	return lines.String()
}
