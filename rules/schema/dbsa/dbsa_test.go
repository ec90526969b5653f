package dbsa

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

func summary(m schema.Module) string {
	return strings.Join(lists.Map(m.Tables, func(t schema.Table) string {
		columns := lists.Map(t.Columns, func(c schema.Column) string {
			class := t.ClassOf(c)
			return strings.Join(strings.Fields(fmt.Sprintln(c.Name, c.Type, c.Comment, c.PII, class.DropOn, c.Value, c.Default, c.Encode)), " ")
		})
		return t.FullName() + "(" + strings.Join(columns, "; ") + ")"
	}), " ")
}

func readOne(text string) schema.Module { return Read([]Source{{"schema.py", text}})[0] }

func TestPythonThatIsRead(t *testing.T) {
	const start = "import dbsa\nfrom dbsa import (Table as T,\n  Date,)\n"
	for name, test := range map[string]struct{ python, want string }{
		"names":  {"class HTTPLogs(T): a = Date(); b = Date()\nclass Ünï_X(T):\n\tc = Date()", "h_ttplogs(a date; b date) ünï__x(c date)"},
		"a star": {"from dbsa import *\nclass A(Table):\n  a = Char(length=0x10, encode=redshift.Table.ENCODE['LZO'])", "a(a char(16) LZO)"},
		"texts":  {`class A(T): a = Date(comment='it\'s ' "\u00e9\x41\101\d" r'\n' '''a"#b''' + u"!")`, `a(a date it's éAA\d\na"#b!)`},
		"zero and False are values": {"class A(T):\n  a = dbsa.Partition(Date(), 0)\n  b = Date(None, None, 'c', False)\n  c = Date(default_value=-1.50)",
			"a(a date 0; b date c False; c date -1.5)"},
		"constants": {"N = 2 * (3 + 1)\nBASE = {'length': N}\nMORE = dict(BASE, encode='raw')\nclass A(T):\n  M = BASE['length']\n  a = dbsa.Char(**MORE)\n  b = dbsa.Varchar(length=M)",
			"a(a char(8) raw; b varchar(8))"},
		"a grandparent": {"class A(T):\n  table_prefix = 'x_'\n  a = Date()\n  b = Date()\nclass B(A): pass\nclass C(B):\n  c = Date()\n  a = dbsa.Time()\n  b = None",
			"x_a(a date; b date) x_b(a date; b date) x_c(c date; a time)"},
		"a diamond":  {"class A: a = Date()\nclass B(A): a = dbsa.Time()\nclass C(A): pass\nclass D(B, C, T): pass", "d(a time)"},
		"no columns": {"class Base(T):\n  table_prefix = 'x_'\nclass A(Base):\n  a = Date()", "x_a(a date)"},
		"methods and a main": {"import os.path\ndef f(x):\n  return f'{x}'\nclass A(T):\n  @property\n  def p(self):\n    for x in y: z = 1\n  a = Date()\nif __name__ == '__main__':\n  print(A)",
			"a(a date)"},
		"annotations": {"class A(T):\n  n: dbsa.Decimal = dbsa.Column(precision=10, scale=2)\n  m: dbsa.Map[dbsa.Varchar, dbsa.Array[dbsa.Integer]] = dbsa.Column(comment='x')\n  d: Date\n  owner: List[str] = ['me']",
			"a(n decimal(10,2); m map<varchar, array<integer>> x; d date)"},
		"classes without names": {"P = dbsa.PII(E=dbsa.DataType())\nclass A(T):\n  a = Date(pii=dbsa.DataType('insert'))\n  b = dbsa.Row(columns=(Date('d', P.E),))",
			"a(a date A insert; b row<d: date> HOLDS_E)"},
		"a class defined again": {"class A(T): a = Date()\r\nclass A(T): b = \\\r\n Date()", "a(b date)"},
	} {
		if m := readOne(start + test.python); summary(m) != test.want || len(m.Problems) > 0 {
			t.Errorf("%s: got %s %v, want %s", name, summary(m), m.Problems, test.want)
		}
	}
}

func TestWhatCannotBeReadLeavesTheOtherTables(t *testing.T) {
	for python, want := range map[string]string{
		"class A(T):\n  a = Date(comment=f'{x}')":                                "line 4: A is left out: an f-string",
		"class A(T):\n  a = Date(\n    comment=str(1))":                          "line 5: A is left out: a call of str",
		"class A(T):\n  a = Row(columns=[Date(name='x') for n in 'ab'])":         "line 4: A is left out: a loop or a comprehension",
		"class A(T):\n  a = Date()\n  if X:\n    b = Date()":                     "line 5: A is left out: a conditional",
		"for n in 'ab':\n  pass":                                                 "line 3: a loop",
		"if X:\n  class A(T):\n    a = Date()":                                   "line 3: a conditional",
		"N = 1\nif X:\n  N = 2\nclass A(T): a = Char(length=N)":                  "line 6: A is left out: it needs N, whose definition on line 4",
		"D = {}\nD.update(length=1)\nclass A(T): a = Varchar(**D)":               "line 5: A is left out: it needs D",
		"N = 1\nN += 1\nclass A(T): a = Char(length=N)":                          "line 5: A is left out: it needs N",
		"class A(T):\n  a = Date(":                                               "line 4: A is left out: a bracket is never closed",
		"class A(T):\n  a = Date(comment='x)":                                    "line 4: A is left out: a quote is never closed",
		"import common\nclass A(T):\n  a = common.ID":                            "line 5: A is left out: a is common.ID, which may be a column",
		"class A(T):\n  a = Date":                                                "dbsa.Date needs brackets",
		"class A(T): a = Date()\nA.a.pii = 1":                                    "line 4: a statement that calls or changes A",
		"class A(T):\n  a = Date(),":                                             "remove the comma",
		"class A(T):\n  a = Date()\n    b = Date()":                              "line 5: A is left out: the line is indented too far",
		"class A(T): a = Decimal(precision=3)":                                   "Decimal needs the argument scale",
		"class A(T):\n  a = Date()\n  _f = Format()":                             "Format needs the argument format",
		"class A(T): a = Date(pii=DataType(drop='insert'))":                      "DataType has no argument drop",
		"from base import Base\nclass A(Base): a = Date()":                       "line 4: A is left out: its base base.Base is from a file that was not supplied",
		"class M:\n  a = make()\nclass A(T, M): b = Date()":                      "line 5: A is left out: it needs M",
		"class A(T): a = " + strings.Repeat("(", 1e5) + strings.Repeat(")", 1e5): "at most 100 deep",
		"R = Date('a')\n" + strings.Repeat("R = Map('r', primitive_type=R, data_type=R)\n", 60) + "class A(T): a = R": "it needs R",
		"S = 'ab'\n" + strings.Repeat("S = S + S\n", 5) + "class A(T): a = Char(length=S)":                            "whole number",
	} {
		m := readOne("from dbsa import *\nT = Table\n" + python + "\nclass Good(T):\n  g = Date()\n")
		if err := m.Problems.Err(); summary(m) != "good(g date)" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\ngives %s and %v, want %s", python, summary(m), m.Problems, want)
		}
	}
}

func TestAFileThatDoublesItselfIsRefused(t *testing.T) {
	if m := readOne("S = 'ab'\n" + strings.Repeat("S = S + S\n", 80)); !strings.Contains(fmt.Sprint(m.Problems), "too often") {
		t.Errorf("got %v", m.Problems)
	}
}

func TestImportsBetweenFiles(t *testing.T) {
	common := Source{"pkg/common.py", "import dbsa\nimport tables\npii = dbsa.PII(PHONE=dbsa.DataType(drop_on=dbsa.PII.INSERT))"}
	for imports, class := range map[string]string{
		"from common import pii": "pii", "from .common import pii as p": "p", "from pkg.common import *": "pii",
		"import common": "common.pii", "import pkg.common": "pkg.common.pii", "from . import common as c": "c.pii",
	} {
		tables := Source{"pkg/tables.py", "import dbsa\n" + imports + "\nclass A(dbsa.Table): a = dbsa.Date(pii=" + class + ".PHONE)"}
		if m := Read([]Source{tables, common})[0]; summary(m) != "a(a date PHONE insert)" || len(m.Problems) > 0 {
			t.Errorf("%s gives %s %v", imports, summary(m), m.Problems)
		}
		if m := Read([]Source{tables})[0]; !strings.HasSuffix(imports, "*") && (summary(m) != "a(a date PHONE)" || !strings.Contains(fmt.Sprint(m.Problems), "PHONE are unknown")) {
			t.Errorf("%s, without that file, gives %s %v", imports, summary(m), m.Problems)
		}
	}
}

func TestDocstringsLoseTheirMargin(t *testing.T) {
	if got := cleanDoc("\n    One.\n\n      Two.\n\tThree.\n    "); got != "One.\n\n  Two.\n    Three." {
		t.Errorf("got %q", got)
	}
}

func TestAnyTextGivesValidTablesOrProblems(t *testing.T) {
	pieces := append(strings.Fields(`class A T Date Row Array Partition Column PII DataType dict columns data_type pii import from as def if ( ) [ ] { } , : = . ** * + - ; ' " """ \ # 1 1e f`),
		"\n", "\n  ", " ", "class A(T):\n  a = ", "Date()", "\nclass B(A):")
	rapid.Check(t, func(t *rapid.T) {
		m := readOne("from dbsa import *\nT = Table\n" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), " "))
		for _, table := range m.Tables {
			if _, problems := schema.ParseYAML(schema.YAML(table)); problems.Err() != nil {
				t.Fatal(problems)
			}
		}
		for _, problem := range m.Problems {
			if problem.Line < 3 {
				t.Fatalf("%v has no line", problem)
			}
		}
	})
}
