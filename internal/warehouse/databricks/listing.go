package databricks

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/databricks/databricks-sdk-go/service/catalog"
	"golang.org/x/sync/errgroup"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

const (
	listingLife = time.Minute
	// The largest pages that Unity Catalog gives.
	catalogsPerPage, tablesPerPage = 1000, 10_000
	catalogsAtOnce                 = 8
)

// Tables implements warehouse.Engine. It takes a request for each catalog and each 10,000 tables.
func (e *Engine) Tables(ctx context.Context) ([]rules.TableEntry, error) {
	as, err := e.workspace.As(ctx)
	if err != nil {
		return nil, err
	}
	return workspace.Remember(ctx, as, "tables", listingLife, func(ctx context.Context) ([]rules.TableEntry, error) {
		entries, err := e.list(ctx, as)
		return entries, workspace.Explain(ctx, err)
	})
}

func (e *Engine) list(ctx context.Context, as *workspace.Principal) ([]rules.TableEntry, error) {
	catalogs, err := e.served(ctx, as)
	if err != nil {
		return nil, err
	}
	var listing errgroup.Group
	listing.SetLimit(catalogsAtOnce)
	found := make([][]rules.TableEntry, len(catalogs))
	for i, served := range catalogs {
		listing.Go(func() (err error) {
			// Each is remembered by itself, so that one that fails does not have the rest listed again.
			found[i], err = workspace.Remember(ctx, as, "catalog "+served.name, listingLife, func(ctx context.Context) ([]rules.TableEntry, error) {
				return e.listCatalog(ctx, as, served)
			})
			if e.catalogs == nil && isClosed(err) {
				return nil
			}
			return err
		})
	}
	err = listing.Wait()
	entries := slices.Concat(found...)
	warehouse.SortByName(entries)
	return entries, err
}

// isClosed tells a catalog that someone may see but not enter from a scope that the app lacks.
func isClosed(err error) bool {
	return errors.Is(err, rules.ErrNotFound) || errors.Is(err, rules.ErrForbidden) && !workspace.LacksScope(err)
}

// servedCatalog is a catalog by the studio's name and by Unity Catalog's.
type servedCatalog struct{ name, stored string }

func (e *Engine) served(ctx context.Context, as *workspace.Principal) (served []servedCatalog, err error) {
	for name, stored := range e.catalogs {
		served = append(served, servedCatalog{name, stored})
	}
	if served != nil {
		return served, nil
	}
	all, err := catalog.NewCatalogs(as.API).ListAll(ctx, catalog.ListCatalogsRequest{MaxResults: catalogsPerPage})
	for _, one := range all {
		if one.CatalogType != catalog.CatalogTypeSystemCatalog && !strings.HasPrefix(one.Name, "__databricks") {
			served = append(served, servedCatalog{one.Name, one.Name})
		}
	}
	return served, err
}

func (e *Engine) listCatalog(ctx context.Context, as *workspace.Principal, served servedCatalog) (entries []rules.TableEntry, err error) {
	summaries, err := catalog.NewTables(as.API).ListSummariesAll(ctx, catalog.ListSummariesRequest{CatalogName: served.stored, MaxResults: tablesPerPage})
	for _, summary := range summaries {
		parts := strings.SplitN(summary.FullName, ".", 3)
		if len(parts) < 3 || parts[1] == "information_schema" || !e.serves(rules.TableName{Catalog: parts[0], Schema: parts[1], Table: parts[2]}) {
			continue
		}
		entries = append(entries, rules.TableEntry{Name: rules.TableName{Catalog: served.name, Schema: parts[1], Table: parts[2]}, Format: formatOf(summary.TableType)})
	}
	return entries, workspace.Explain(ctx, err)
}

func formatOf(kind catalog.TableType) string {
	if strings.HasSuffix(string(kind), "VIEW") {
		return "view"
	}
	return "table"
}
