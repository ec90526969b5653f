//go:build cgo

package duckdb

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"

	"github.com/duckdb/duckdb-go/v2"

	"dqstudio/rules/sqlexpr/scalar"
)

// registerFunctions adds the functions that compiled rules call. It runs once, before any query.
func registerFunctions(conn *sql.Conn) error {
	text, textErr := duckdb.NewTypeInfo(duckdb.TYPE_VARCHAR)
	boolean, booleanErr := duckdb.NewTypeInfo(duckdb.TYPE_BOOLEAN)
	list, listErr := duckdb.NewListInfo(text)
	if err := errors.Join(textErr, booleanErr, listErr); err != nil {
		return err
	}
	results := map[scalar.Result]duckdb.TypeInfo{scalar.Text: text, scalar.Boolean: boolean, scalar.TextList: list}
	for _, f := range scalar.Functions() {
		config := duckdb.ScalarFuncConfig{InputTypeInfos: slices.Repeat([]duckdb.TypeInfo{text}, f.Arity), ResultTypeInfo: results[f.Result]}
		if err := duckdb.RegisterScalarUDF(conn, f.Name, &sparkFunction{f, config}); err != nil {
			return err
		}
	}
	return registerJSONShapes(conn)
}

type sparkFunction struct {
	scalar.Function
	config duckdb.ScalarFuncConfig
}

func (f *sparkFunction) Config() duckdb.ScalarFuncConfig { return f.config }

func (f *sparkFunction) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []driver.Value) (any, error) {
		args := make([]string, len(values))
		for i, value := range values {
			args[i], _ = value.(string)
		}
		return f.Call(args)
	}}
}
