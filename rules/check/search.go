package check

import "strings"

// keywords are what people type when they look for a check, beyond the words of its title. A
// function's own name would mislead: "less than" wants is_not_greater_than.
var keywords = map[string]string{
	"is_not_null":                     "required mandatory filled not null missing blank exists",
	"is_not_null_and_not_empty":       "required mandatory filled not null missing blank",
	"is_not_empty":                    "not blank",
	"is_not_null_and_not_empty_array": "list array map not empty",
	"is_null":                         "null unused",
	"is_null_or_empty":                "null unused",
	"is_in_list":                      "in allowed accepted values enum category",
	"is_not_null_and_is_in_list":      "in required allowed accepted values enum category",
	"is_not_in_list":                  "not in forbidden banned exclude values",
	"is_in_range":                     "range within limits bounds from to",
	"is_not_in_range":                 "outside range",
	"is_not_less_than":                "greater more than above over after later minimum positive not negative >=",
	"is_not_greater_than":             "less fewer than below under before earlier maximum <=",
	"is_equal_to":                     "same exactly =",
	"is_not_equal_to":                 "different not zero !=",
	"regex_match":                     "regex regular expression format length digits",
	"has_valid_string_case":           "uppercase lowercase title",
	"is_valid_date":                   "format parse",
	"is_valid_timestamp":              "timestamp format parse",
	"is_not_in_future":                "past today now",
	"is_data_fresh":                   "fresh freshness stale age",
	"is_older_than_n_days":            "age days ago",
	"is_older_than_col2_for_n_days":   "earlier after order days between",
	"is_unique":                       "duplicates distinct primary key repeats",
	"foreign_key":                     "foreign key lookup reference referential integrity orphans join",
	"compare_datasets":                "reconcile compare diff",
	"aggr_matches_dataset":            "reconcile sum average rows",
	"is_aggr_not_greater_than":        "sum average maximum row count volume aggregate",
	"is_aggr_not_less_than":           "sum average minimum row count volume aggregate",
	"is_aggr_equal":                   "sum average row count aggregate",
	"is_aggr_not_equal":               "sum average row count aggregate",
	"has_no_outliers":                 "anomaly unusual extreme",
	"has_no_aggr_outliers":            "anomaly trend spike drop",
	"has_no_gaps_per_time_window":     "gaps missing days",
	"is_valid_email":                  "e-mail",
	"has_valid_schema":                "schema contract types",
	"sql_expression":                  "if then when and or custom expression compare columns contains starts ends with length",
}

// SearchWords is the text that a search for the check looks in.
func (f *Func) SearchWords() string {
	return strings.Join([]string{f.Title, keywords[f.Name], f.Group}, " ")
}

// choiceLabels are the choices whose DQX names a steward would not know.
var choiceLabels = map[string]string{
	"count": "Number of values", "sum": "Total", "avg": "Average", "min": "Lowest", "max": "Highest",
	"count_distinct": "Number of different values", "approx_count_distinct": "Number of different values, roughly",
	"count_if": "Number of true values", "median": "Median", "mode": "Commonest value",
	"percentile": "Percentile", "approx_percentile": "Percentile, roughly",
	"stddev": "Standard deviation", "stddev_pop": "Standard deviation (population)", "stddev_samp": "Standard deviation (sample)",
	"variance": "Variance", "var_pop": "Variance (population)", "var_samp": "Variance (sample)",
	"skewness": "Skewness", "kurtosis": "Kurtosis",
}

// ChoiceLabel is how a form shows one of a Param's Choices.
func ChoiceLabel(choice string) string {
	if label, ok := choiceLabels[choice]; ok {
		return label
	}
	return choice
}
