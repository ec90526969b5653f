package jsonshape

import "testing"

func TestShapes(t *testing.T) {
	for _, test := range []struct {
		shape      Shape
		fit, unfit []string
	}{
		{Shape{}, []string{`null`, ` {"a:": ":", "b\":": [{"a": 1}]} `, `1e999`}, []string{``, `{"a": {"b": 1, "b": 1}}`, `{"a": 1, "\u0061": 2}`, `1 2`, `[1,]`}},
		{Shape{Keys: []string{"a", "b"}}, []string{`{"a": null, "b": 1}`}, []string{`{"a": 1}`, `["a", "b"]`}},
		{Shape{Keys: []string{"a", "b"}, AnyKey: true}, []string{`{"b": 1}`}, []string{`{"B": 1}`, `null`}},
		{Shape{Schema: "n TINYINT"}, []string{`{"n": -128}`, `{"n": 255}`, `{}`}, []string{`{"n": -129}`, `{"n": 256}`, `{"n": 1.0}`, `{"n": true}`, `[]`}},
		{Shape{Schema: "p DECIMAL(4,2)"}, []string{`{"p": 99.994}`, `{"p": "1.5"}`, `{"p": 1e-999999999}`}, []string{`{"p": 99.995}`, `{"p": "x"}`, `{"p": 1e999999999}`}},
		{Shape{Schema: "d DATE, x DOUBLE"}, []string{`{"d": "2024-02-29", "x": "NaN"}`}, []string{`{"d": "2023-02-29"}`, `{"x": "1"}`}},
		{Shape{Schema: "m MAP<STRING, ARRAY<INT>>"}, []string{`{"m": {"a": [1, null]}}`}, []string{`{"m": {"a": 1}}`, `{"m": []}`}},
		{Shape{Schema: "o STRUCT<v: STRING NOT NULL>"}, []string{`{"o": null}`, `{"o": {"v": []}}`}, []string{`{"o": {"v": null}}`}},
	} {
		fits, err := Compile(test.shape.String())
		if err != nil {
			t.Fatal(err)
		}
		for i, text := range append(test.fit, test.unfit...) {
			if want := i < len(test.fit); fits(text) != want {
				t.Errorf("%s fits %s: want %v", text, test.shape, want)
			}
		}
	}
}
