package studio

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// freshness is how long ago a listing may last have been found right.
type freshness time.Duration

const (
	exactly     freshness = 0
	toTheSecond           = freshness(time.Second)
)

const (
	// relistAfter is the age at which a kept listing is read again, behind the request that uses it, for
	// the changes that no stamp shows.
	relistAfter = 10 * time.Second
	// Above manySchemas, a look at each folder would be most of a request's work. So it is done beside
	// the requests, until they have stopped for watchFor.
	manySchemas = 32
	watchFor    = 10 * time.Minute
)

// keptListing is a long one of a warehouse.Stamped engine. Its sizes and times may be old.
type keptListing struct {
	schemas   []*schemaListing
	stamp     warehouse.Stamp
	at        time.Time
	relisting atomic.Bool
	// confirmed is when watch last found that the stamp held.
	confirmed atomic.Pointer[time.Time]
}

func (k *keptListing) holds(ctx context.Context, in []rules.Scope, fresh freshness) bool {
	isWide := func(scope rules.Scope) bool { return scope.Schema == "" }
	confirmed := k.confirmed.Load()
	return confirmed != nil && freshness(time.Since(*confirmed)) < fresh && slices.ContainsFunc(in, isWide) || k.stamp(ctx, in)
}

func (t *Tables) keep(engine warehouse.Engine, schemas []*schemaListing, stamp warehouse.Stamp) {
	kept := &keptListing{schemas: schemas, stamp: stamp, at: time.Now()}
	t.listings.Store(engine, kept)
	if _, isFiled := engine.(warehouse.Filed); isFiled && len(schemas) > manySchemas {
		t.watch(engine, kept)
	}
}

// watch confirms a listing again and again, until it is wrong, replaced or out of use.
func (t *Tables) watch(engine warehouse.Engine, kept *keptListing) {
	now := time.Now()
	if current, _ := t.listings.Load(engine); current != kept || now.Sub(kept.at) > watchFor || !kept.stamp(context.Background(), []rules.Scope{everywhere}) {
		kept.confirmed.Store(nil)
		return
	}
	kept.confirmed.Store(&now)
	time.AfterFunc(time.Duration(toTheSecond)/2, func() { t.watch(engine, kept) })
}

// listingOf is up to date within some scopes.
func (t *Tables) listingOf(ctx context.Context, engine warehouse.Engine, scopes []rules.Scope, fresh freshness) ([]*schemaListing, error) {
	stored, _ := t.listings.Load(engine)
	kept, ok := stored.(*keptListing)
	if !ok || !kept.holds(ctx, scopes, fresh) {
		return t.relist(ctx, engine)
	}
	if time.Since(kept.at) > relistAfter && kept.relisting.CompareAndSwap(false, true) {
		go t.relist(context.WithoutCancel(ctx), engine) //nolint:errcheck // The next request would list again, and report it.
	}
	return kept.schemas, nil
}

// current brings the size and time of a listed table up to date.
func (t *Tables) current(entry rules.TableEntry) rules.TableEntry {
	engine, _ := t.engine(entry.Name)
	filed, isFiled := engine.(warehouse.Filed)
	if _, kept := t.listings.Load(engine); kept && isFiled {
		if now, err := filed.Entry(entry.Name); err == nil {
			return now
		}
	}
	return entry
}
