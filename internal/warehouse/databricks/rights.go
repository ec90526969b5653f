package databricks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/databricks/databricks-sdk-go/apierr"
	"github.com/databricks/databricks-sdk-go/service/catalog"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

// Governed is an engine on a workspace where each person reads with their own rights.
type Governed struct{ *Engine }

// MayRead implements warehouse.Governed. Only a query proves it: metadata is shown to more people.
func (e Governed) MayRead(ctx context.Context, name rules.TableName, within time.Duration) error {
	stored, err := e.stored(name)
	if err != nil {
		return err
	}
	as, err := e.workspace.As(ctx)
	if err != nil {
		return err
	}
	_, err = workspace.Remember(ctx, as, "reads "+stored.Key(), within, func(ctx context.Context) (bool, error) {
		return true, e.Query(ctx, "SELECT * FROM "+relation(stored)+" LIMIT 0", func(warehouse.Scanner) error { return nil })
	})
	if errors.Is(err, rules.ErrForbidden) {
		return rules.Errorf(rules.ErrForbidden, "You may not read %s. %v", name, err)
	}
	return err
}

// SameForAll implements warehouse.Governed. What cannot be ruled out counts as a filter.
func (e Governed) SameForAll(ctx context.Context, name rules.TableName) error {
	ctx = warehouse.AsApp(ctx)
	differs := func(why string, args ...any) error {
		return rules.Errorf(rules.ErrForbidden, "These rows were read with someone else's rights, and %s %s. Run the rules yourself to see the rows that you may.", name, fmt.Sprintf(why, args...))
	}
	info, err := e.describe(ctx, name, 0)
	var policies []catalog.PolicyInfo
	if err == nil {
		policies, err = e.policies(ctx, info)
	}
	switch {
	case errors.Is(err, rules.ErrForbidden), errors.Is(err, rules.ErrNotFound):
		return differs("may have a row filter or mask, which the studio can only tell once it has READ METADATA on the table")
	case err != nil:
		return err
	case info.TableType == catalog.TableTypeView, info.TableType == catalog.TableTypeMetricView:
		return differs("is a view, which may show each reader something else")
	case info.RowFilter != nil, slices.ContainsFunc(info.Columns, func(c catalog.ColumnInfo) bool { return c.Mask != nil }):
		return differs("has a row filter or a column mask")
	case slices.ContainsFunc(policies, hidesData):
		return differs("is under a policy that filters rows or masks columns")
	}
	return nil
}

func hidesData(policy catalog.PolicyInfo) bool {
	return policy.PolicyType == catalog.PolicyTypePolicyTypeRowFilter || policy.PolicyType == catalog.PolicyTypePolicyTypeColumnMask
}

func (e Governed) policies(ctx context.Context, table *catalog.TableInfo) ([]catalog.PolicyInfo, error) {
	name := rules.TableName{Catalog: table.CatalogName, Schema: table.SchemaName, Table: table.Name}
	found, err := catalog.NewPolicies(e.workspace.App().API).ListPoliciesAll(ctx,
		catalog.ListPoliciesRequest{OnSecurableType: "TABLE", OnSecurableFullname: inPath(name), IncludeInherited: true})
	if refused, ok := errors.AsType[*apierr.APIError](err); ok && refused.ErrorCode == "ENDPOINT_NOT_FOUND" {
		return nil, nil // this workspace has no policies at all
	}
	return found, workspace.Explain(ctx, err)
}

// GrantToApp implements warehouse.Governed.
func (e Governed) GrantToApp(name rules.TableName) string {
	to := workspace.Qualified(e.workspace.AppName())
	return fmt.Sprintf("GRANT USE CATALOG ON CATALOG %s TO %s;\nGRANT USE SCHEMA ON SCHEMA %s TO %[2]s;\nGRANT SELECT, READ METADATA ON TABLE %[4]s TO %[2]s;",
		workspace.Qualified(name.Catalog), to, workspace.Qualified(name.Catalog, name.Schema), relation(name))
}
