package dbsa

import (
	"slices"
	"strconv"

	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

const (
	retentionPolicy     = "PartitionRetentionPolicy"
	anonymisationPolicy = "PartitionAnonimisationPolicy"
	manualPolicy        = "ManualAnonimisation"
)

var (
	propertyKinds = map[string]schema.PropertyKind{
		"Format": schema.Format, "Bucket": schema.Bucket, "Sortkey": schema.Sortkey,
		"DistributionKey": schema.DistributionKey, "DistributionStyle": schema.DistributionStyle,
	}
	otherNames = []string{"Table", "Column", "Partition", "PII", "DataType", retentionPolicy, anonymisationPolicy, manualPolicy, "presto", "hive", "redshift"}
)

// isOwn reports whether "from dbsa import *" gives a name.
func isOwn(name string) bool {
	return columnKinds[name] != "" || propertyKinds[name] != "" || slices.Contains(otherNames, name)
}

// call is the arguments of one call, by name.
type call struct {
	*expression
	callee string
	args   dict
}

func (e *expression) call(callee value, args arguments) value {
	path, _ := callee.(symbol)
	name := path.own()
	bound := func(order ...string) call { return call{e, name, e.named(name, args, order...)} }
	switch _, isGeneric := callee.(generic); {
	case e.fault != nil:
		return nil
	case isGeneric, columnKinds[name] != "", name == "Partition":
		return e.column(callee, args)
	case name == "Column":
		return untyped(args)
	case propertyKinds[name] != "":
		return bound().property()
	case name == "PII":
		return bound().piiSet()
	case name == "DataType":
		c := bound("drop_on", "transform_on_insert", "transform_on_delete").only("drop_on", "transform_on_insert", "transform_on_delete")
		return &schema.PIIClass{DropOn: schema.Moment(c.plain("drop_on")), TransformOnInsert: c.plain("transform_on_insert"), TransformOnDelete: c.plain("transform_on_delete")}
	case name == retentionPolicy, name == anonymisationPolicy, name == manualPolicy:
		return bound("ds_ago", "earliest_partition").only("ds_ago", "earliest_partition").policy()
	case path == "dict":
		return e.dict(args)
	case name != "":
		return e.fail("dbsa has no %s that declares anything", name)
	}
	return e.fail("a call of %s cannot be read, since the file is never run: write its result", describe(path))
}

func describe(callee symbol) string {
	if callee == "" {
		return "a function of your own"
	}
	return string(callee)
}

func (e *expression) dict(args arguments) value {
	var entries dict
	for _, v := range args.positional {
		base, isDict := v.(dict)
		if !isDict {
			return e.fail("dict can be read only with keywords and other dicts")
		}
		entries = append(entries, base...)
	}
	return append(entries, args.keywords...).merged()
}

// only refuses other arguments, as Python would.
func (c call) only(known ...string) call {
	for _, given := range c.args {
		if !slices.Contains(known, given.key) {
			c.fail("%s has no argument %s", c.callee, given.key)
		}
	}
	return c
}

func (c call) optional(key string) value {
	v, _ := c.args.get(key)
	return v
}

func (c call) required(keys ...string) {
	for _, key := range keys {
		if c.optional(key) == nil {
			c.fail("%s needs the argument %s", c.callee, key)
		}
	}
}

func (c call) plain(key string) string { return c.text(c.optional(key), key) }

func (c call) whole(key string) int {
	text := c.plain(key)
	n, err := strconv.Atoi(text)
	if err != nil && text != "" {
		c.fail("%s must be a whole number, not %s", key, text)
	}
	return n
}

func (c call) list(key string) list {
	c.required(key)
	items, isList := c.optional(key).(list)
	if !isList {
		c.fail("%s must be a list, in [ and ]", key)
	}
	return items
}

func (c call) columnNames(key string) []string {
	return lists.Map(c.list(key), func(v value) string { return c.text(v, "each of "+key) })
}

func (c call) property() schema.Property {
	p := schema.Property{Kind: propertyKinds[c.callee]}
	plain := func(key string) string {
		c.required(key)
		return c.plain(key)
	}
	switch p.Kind {
	case schema.Format:
		p.Value = plain("format")
	case schema.DistributionStyle:
		p.Value = plain("style")
	case schema.DistributionKey:
		p.Columns = []string{plain("key")}
	case schema.Sortkey:
		p.Columns = c.columnNames("keys")
	case schema.Bucket:
		c.required("count")
		p.Columns, p.Count = c.columnNames("by"), c.whole("count")
	}
	return p
}

func (c call) piiSet() value {
	for _, given := range c.args {
		class, isClass := given.value.(*schema.PIIClass)
		if !isClass {
			return c.fail("the PII class %s must be a DataType(...)", given.key)
		}
		class.Name = given.key
	}
	return piiSet(c.args)
}

func (c call) policy() policy {
	p := policy{kind: c.callee, Policy: schema.Policy{Days: c.whole("ds_ago")}}
	earliest, isDict := c.optional("earliest_partition").(dict)
	if !isDict && c.optional("earliest_partition") != nil {
		c.fail("earliest_partition must be a dict of partitions and their values")
	}
	for _, given := range earliest {
		p.Partition = append(p.Partition, schema.Assignment{Name: given.key, Value: c.text(given.value, given.key)})
	}
	return p
}
