package rules

// ErrWarehouseStarting ends a request that would otherwise wait minutes for a SQL warehouse.
var ErrWarehouseStarting = Errorf(ErrBusy, "The SQL warehouse is starting, which can take a few minutes. Nothing is lost: try again shortly.")
