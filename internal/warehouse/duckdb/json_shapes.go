//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"

	driver "github.com/duckdb/duckdb-go/v2"

	"dqstudio/rules/check/jsonshape"
)

// jsonShapes is jsonshape.Function. Its second argument is a constant, compiled once per statement.
type jsonShapes struct{ text, boolean driver.TypeInfo }

type compiledShape struct{}

func registerJSONShapes(conn *sql.Conn) (err error) {
	var f jsonShapes
	if f.text, err = driver.NewTypeInfo(driver.TYPE_VARCHAR); err != nil {
		return err
	}
	if f.boolean, err = driver.NewTypeInfo(driver.TYPE_BOOLEAN); err != nil {
		return err
	}
	return driver.RegisterScalarUDF(conn, jsonshape.Function, f)
}

func (f jsonShapes) Config() driver.ScalarFuncConfig {
	return driver.ScalarFuncConfig{InputTypeInfos: []driver.TypeInfo{f.text, f.text}, ResultTypeInfo: f.boolean}
}

func (jsonShapes) Executor() driver.ScalarFuncExecutor {
	return driver.ScalarFuncExecutor{
		ScalarBinder: func(ctx context.Context, args []driver.ScalarUDFArg) (context.Context, error) {
			shape, _ := args[1].Value.(string)
			fits, err := jsonshape.Compile(shape)
			return context.WithValue(ctx, compiledShape{}, fits), err
		},
		RowContextExecutor: func(ctx context.Context, values []sqldriver.Value) (any, error) {
			return ctx.Value(compiledShape{}).(func(string) bool)(values[0].(string)), nil
		},
	}
}
