package scalar

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

var parsedPath = remembered(func(path string) ([]sqlexpr.JSONStep, error) {
	steps, ok := sqlexpr.ParseJSONPath(path)
	if !ok {
		return nil, errors.New("a JSON path is malformed")
	}
	return steps, nil
})

func getJSONObject(args []string) (any, error) {
	steps, err := parsedPath(args[1])
	v, ok := readLooseJSON(args[0])
	if err != nil || !ok {
		return nil, err
	}
	every := slices.IndexFunc(steps, func(step sqlexpr.JSONStep) bool { return step.Every })
	if every < 0 {
		if v, ok = v.at(steps); !ok {
			return nil, nil
		}
		return v.text(), nil
	}
	found := jsonValue{token: json.Delim('[')}
	if v, ok = v.at(steps[:every]); ok && v.isArray() {
		for _, item := range v.items {
			if item, ok = item.at(steps[every+1:]); ok {
				found.items = append(found.items, item)
			}
		}
	}
	switch afterIndex := every > 0 && steps[every-1].Key == ""; {
	case len(found.items) == 0:
		return nil, nil
	case len(found.items) == 1 && !afterIndex:
		return found.items[0].String(), nil
	}
	return found.String(), nil
}

func (v jsonValue) at(steps []sqlexpr.JSONStep) (_ jsonValue, ok bool) {
	for _, step := range steps {
		if step.Key != "" {
			v, ok = v.member(step.Key)
		} else if ok = v.isArray() && step.Index < len(v.items); ok {
			v = v.items[step.Index]
		}
		if !ok {
			return v, false
		}
	}
	return v, true
}

// jsonField is one value of json_tuple, which takes the last of a repeated key.
func jsonField(args []string) (any, error) {
	v, ok := readLooseJSON(args[0])
	slices.Reverse(v.keys)
	slices.Reverse(v.items)
	if ok {
		if v, ok = v.member(args[1]); ok {
			return v.text(), nil
		}
	}
	return nil, nil
}

// member finds the first value of a key that is not null.
func (v jsonValue) member(key string) (jsonValue, bool) {
	for i, other := range v.keys {
		if other == key && v.items[i].token != nil {
			return v.items[i], true
		}
	}
	return v, false
}

// text is a string without its quotes, and anything else as JSON.
func (v jsonValue) text() string {
	if text, ok := v.token.(string); ok {
		return text
	}
	return v.String()
}

func jsonObjectKeys(args []string) (any, error) {
	if v, ok := readLooseJSON(args[0]); ok && v.isObject() {
		return append([]string{}, v.keys...), nil
	}
	return nil, nil
}

func jsonArrayLength(args []string) (any, error) {
	if v, ok := readLooseJSON(args[0]); ok && v.isArray() {
		return strconv.Itoa(len(v.items)), nil
	}
	return nil, nil
}

func parseJSON(args []string) (any, error) {
	if v, ok := readJSON(args[0]); ok && !v.repeatsKey() {
		return v.String(), nil
	}
	return nil, nil
}

func (v jsonValue) repeatsKey() bool {
	return len(lists.Set(v.keys)) < len(v.keys) || slices.ContainsFunc(v.items, jsonValue.repeatsKey)
}

var parsedType = remembered(sqlexpr.ParseType)

// fromJSON gives JSON of the type's shape in which every simple value is a string, or null if it
// does not fit its type.
func fromJSON(args []string) (any, error) {
	t, err := parsedType(args[1])
	if err != nil || strings.TrimSpace(args[0]) == "" {
		return nil, err
	}
	v, ok := readLooseJSON(args[0])
	switch {
	case t.Kind == rules.TypeStruct && (!ok || !v.isObject()):
		v = jsonValue{token: json.Delim('{')}
	case !ok:
		return nil, nil
	case t.Kind == rules.TypeArray && t.Element.Kind == rules.TypeStruct && v.isObject():
		v = jsonValue{token: json.Delim('['), items: []jsonValue{v}}
	}
	if fitted, ok := v.fitted(t); ok && fitted.token != nil {
		return fitted.String(), nil
	}
	return nil, nil
}

// fitted reports false for a value of another type. That spoils an array or a map, but only one field of a struct.
func (v jsonValue) fitted(t rules.Type) (jsonValue, bool) {
	fitted := jsonValue{token: v.token}
	switch {
	case v.token == nil:
	case t.Kind == rules.TypeStruct && v.isObject():
		for _, field := range t.Fields {
			var item jsonValue
			for i, key := range v.keys {
				if key == field.Name {
					item, _ = v.items[i].fitted(field.Type)
				}
			}
			fitted.keys, fitted.items = append(fitted.keys, field.Name), append(fitted.items, item)
		}
	case t.Kind == rules.TypeArray && v.isArray(), t.Kind == rules.TypeMap && v.isObject():
		seen := map[string]bool{}
		for i, item := range v.items {
			item, ok := item.fitted(*t.Element)
			if !ok {
				return jsonValue{}, false
			}
			if v.isObject() {
				// A repeated key has its first value.
				if seen[v.keys[i]] {
					continue
				}
				seen[v.keys[i]], fitted.keys = true, append(fitted.keys, v.keys[i])
			}
			fitted.items = append(fitted.items, item)
		}
	default:
		text, ok := v.simple(t)
		if !ok {
			return jsonValue{}, false
		}
		fitted.token = text
	}
	return fitted, true
}

var integerBits = map[rules.TypeKind]int{rules.TypeTinyInt: 8, rules.TypeSmallInt: 16, rules.TypeInt: 32, rules.TypeBigInt: 64}

func (v jsonValue) simple(t rules.Type) (string, bool) {
	if t.Kind == rules.TypeString {
		return v.text(), true
	}
	floating := t.Kind == rules.TypeFloat || t.Kind == rules.TypeDouble
	switch token := v.token.(type) {
	case bool:
		return v.text(), t.Kind == rules.TypeBoolean
	case string:
		special := floating && slices.Contains([]string{"NaN", "Infinity", "+Infinity", "-Infinity"}, token)
		return token, special || t.Family() == rules.FamilyTime || t.Kind == rules.TypeDecimal
	case json.Number:
		if t.Kind == rules.TypeTimestamp {
			seconds, err := token.Int64()
			return time.Unix(seconds, 0).UTC().Format(time.DateTime), err == nil
		}
		_, err := strconv.ParseInt(token.String(), 10, integerBits[t.Kind])
		return token.String(), floating || t.Kind == rules.TypeDecimal || integerBits[t.Kind] > 0 && err == nil
	}
	return "", false
}
