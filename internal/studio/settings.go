package studio

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // zones must be known on machines that have no database of them

	"dqstudio/rules"
	"dqstudio/store"
)

// The bounds of a preview's sample.
const (
	fewestSampleRows = 100
	mostSampleRows   = 1_000_000
)

// Settings reads and changes the studio's settings.
type Settings struct{ state *store.State }

// Get returns the settings, which hold no secrets and shape every page.
func (s *Settings) Get(ctx context.Context) (rules.Settings, error) { return s.state.Settings(ctx) }

// Recent lets what is only shown be up to a minute behind other processes, on a store that is slow.
func Recent(ctx context.Context) context.Context { return store.Recent(ctx) }

// SlowStore reports whether each statement on the state takes about a second.
func (s *Settings) SlowStore() bool { return s.state.Slow() }

// Update replaces the settings whose Revision the caller saw.
func (s *Settings) Update(ctx context.Context, caller rules.Caller, changed rules.Settings) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	if err := validateSettings(changed).Err(); err != nil {
		return err
	}
	stored, err := s.state.Settings(ctx)
	if err != nil {
		return err
	}
	differences := settingsDifferences(stored, changed)
	if len(differences) == 0 {
		return nil
	}
	changed.ID = stored.ID
	changed.Record(entry(caller.Email, rules.ActionUpdate, rules.SubjectSettings, strings.Join(differences, "; ")))
	return s.state.SaveSettings(ctx, changed)
}

var variableName = regexp.MustCompile(`^[\pL_][\pL\pN_.-]*$`)

func validateSettings(settings rules.Settings) (problems rules.Problems) {
	if settings.SampleRows < fewestSampleRows || settings.SampleRows > mostSampleRows {
		problems = append(problems, rules.Problem{Field: "sample_rows", Message: fmt.Sprintf("Give a whole number from %d to %d.", fewestSampleRows, mostSampleRows)})
	}
	if _, err := time.LoadLocation(settings.TimeZone); err != nil || settings.TimeZone == "" || settings.TimeZone == "Local" {
		problems = append(problems, rules.Problem{Field: "timezone", Message: "Give a zone's name, such as UTC or Europe/Paris."})
	}
	problems = append(problems, validateVariables(settings.Variables)...)
	for _, label := range settings.Labels {
		if label.Key == "" || rules.IsReservedMetadata(label.Key) {
			problems = append(problems, rules.Problem{Field: "labels", Message: fmt.Sprintf("%q cannot be a label's key.", label.Key)})
		}
	}
	return problems
}

func validateVariables(variables map[string]string) (problems rules.Problems) {
	for name := range variables {
		if !variableName.MatchString(name) || name == "input_view" {
			problems = append(problems, rules.Problem{Field: "variables", Message: fmt.Sprintf("%q cannot be a variable's name. Write each line as name: value.", name)})
		}
	}
	return problems
}

func settingsDifferences(before, after rules.Settings) (differences []string) {
	if before.SelfApproval && !after.SelfApproval {
		differences = append(differences, "Turned self-approval off")
	} else if !before.SelfApproval && after.SelfApproval {
		differences = append(differences, "Turned self-approval on")
	}
	if before.SampleRows != after.SampleRows {
		differences = append(differences, fmt.Sprintf("Set the preview's sample to %d rows", after.SampleRows))
	}
	if before.TimeZone != after.TimeZone {
		differences = append(differences, "Set the time zone to "+after.TimeZone)
	}
	if !maps.Equal(before.Variables, after.Variables) {
		differences = append(differences, fmt.Sprintf("Set the variables to %v", after.Variables))
	}
	if !reflect.DeepEqual(before.Labels, after.Labels) {
		differences = append(differences, fmt.Sprintf("Set the suggested labels to %v", after.Labels))
	}
	return differences
}
