package contract

import "dqstudio/rules"

// Writing builds a map of a document, leaving out what is empty.
type Writing struct{ rules.Value }

// Set gives a key its value, unless that is absent.
func (w *Writing) Set(key string, value rules.Value) *Writing {
	w.Value = w.With(key, value)
	return w
}

// SetText gives a key its text, unless that is "".
func (w *Writing) SetText(key, text string) *Writing {
	if text == "" {
		return w
	}
	return w.Set(key, rules.Text(text))
}

// SetFlag makes a key true, or leaves it out.
func (w *Writing) SetFlag(key string, on bool) *Writing {
	if !on {
		return w
	}
	return w.Set(key, rules.Bool(true))
}

// Append adds items to a key's list.
func (w *Writing) Append(key string, items ...rules.Value) *Writing {
	if len(items) == 0 {
		return w
	}
	return w.Set(key, rules.List(append(w.Get(key).Items, items...)...))
}

// LeftOut is a clause that another format, or a file of rules, cannot hold.
type LeftOut struct {
	Table  string `json:"table"`
	Clause string `json:"clause"`
	Reason string `json:"reason"`
}

func (o LeftOut) String() string { return o.Table + ": " + o.Clause + " is left out: " + o.Reason }
