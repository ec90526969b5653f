package studio

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
)

// An export may be written with the studio's own rights, so the destination's do not keep an approver
// of one schema out of another's checks. These do.

// staysInScope reports whether all that a target writes is named after tables that the caller approves for.
func staysInScope(caller rules.Caller, t rules.ExportTarget) bool {
	namedAfterTable := !t.NamesOneFile() && strings.HasPrefix(t.RunConfigName, "{catalog}.{schema}.")
	leavesScope := func(rename rules.Rename) bool { return !caller.Can(rules.MayApprove, rename.To) }
	return caller.Can(rules.MayApprove, everywhere) || namedAfterTable && !slices.ContainsFunc(t.Renames, leavesScope)
}

func sharesLocation(a, b rules.ExportTarget) bool {
	place := func(t rules.ExportTarget) string {
		return path.Clean(strings.ToLower(strings.ReplaceAll(t.Location, "`", "")))
	}
	liesIn := func(file, folder rules.ExportTarget) bool {
		return file.NamesOneFile() && path.Dir(place(file)) == place(folder)
	}
	return a.Kind == b.Kind && a.Connection == b.Connection && (place(a) == place(b) || liesIn(a, b) || liesIn(b, a))
}

// mayUsePlace refuses a name of the caller's choosing among the checks of a target that is not theirs.
// stored is zero for a new target.
func mayUsePlace(caller rules.Caller, target, stored rules.ExportTarget, others []rules.ExportTarget) error {
	unmoved := target.DestinationOf(anyTable) == stored.DestinationOf(anyTable) && slices.Equal(target.Renames, stored.Renames)
	if unmoved || staysInScope(caller, target) {
		return nil
	}
	for _, other := range others {
		if sharesLocation(target, other) && !caller.Can(rules.MayApprove, other.AppliesTo.Scope()) {
			return rules.InvalidField("location", "Other tables' checks are kept there. Choose another location, keep the usual run config name without renames, or ask an approver of every table.")
		}
	}
	return nil
}

// maySee refuses checks that the studio did not write, where they could be any table's.
func (c comparison) maySee(caller rules.Caller) error {
	// A cross-table rule's name is of anyone's choosing.
	isOwn := staysInScope(caller, c.Target) && (!c.Table.IsCrossTable() || caller.Can(rules.MayApprove, everywhere))
	if c.losesOthersWork() && !c.wasExportedHere() && !isOwn {
		return rules.Errorf(rules.ErrForbidden, "%s holds checks that the studio did not write. An approver of every table has to review the first export there.", c.Destination())
	}
	return nil
}

var (
	plainValue = regexp.MustCompile(`^[\pL\pM\pN _.,:@/%'+-]*$`)
	// oneWord is a name or a code, even if it is also a keyword.
	oneWord    = regexp.MustCompile(`^[\pL\pM\pN_]+(-[\pL\pM]+)*$`)
	sqlInValue = regexp.MustCompile(`(?i)--|\s[-+/%]\s|'\s*[-+/%]\s*'|\b(and|or|not|is|in|r?like|ilike|regexp|between|case|select|from|join|where|having|limit|union|except|intersect)\b`)
)

// mayGiveValues keeps SQL that nobody has reviewed out of the variables that are new or changed.
func mayGiveValues(caller rules.Caller, values, stored map[string]string) error {
	if caller.Can(rules.MayAdminister, everywhere) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if value := values[name]; value != stored[name] && !oneWord.MatchString(value) && (!plainValue.MatchString(value) || sqlInValue.MatchString(value)) {
			return rules.InvalidField("variables", "The value of %s could change what a rule says, without a review. Give a number, a name or plain text, or ask an admin to set it.", name)
		}
	}
	return nil
}

// withinScope takes from a target what it says of the tables that the caller may not see.
func withinScope(caller rules.Caller, target rules.ExportTarget) rules.ExportTarget {
	if !caller.Can(rules.MayView, target.AppliesTo.Scope()) {
		target.Variables = nil
		target.Renames = slices.DeleteFunc(slices.Clone(target.Renames), func(rename rules.Rename) bool { return !caller.CanSomewhereIn(rules.MayView, rename.From) })
	}
	return target
}
