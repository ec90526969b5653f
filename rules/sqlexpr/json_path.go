package sqlexpr

import (
	"regexp"
	"strings"
)

// JSONStep is one step of a path into JSON: to a Key or, if that is "", to an Index or to Every item.
type JSONStep struct {
	Key   string
	Index int
	Every bool
}

var jsonStep = regexp.MustCompile(`^(?:\.([^.\[]+)|\['([^'?]+)'\]|\[(\d{1,9}|\*)\])`)

// ParseJSONPath reads a path of get_json_object, such as $.lines[0].sku.
func ParseJSONPath(path string) (steps []JSONStep, ok bool) {
	path, ok = strings.CutPrefix(path, "$")
	for ok && path != "" {
		step := jsonStep.FindStringSubmatch(path)
		if step == nil {
			return nil, false
		}
		steps, path = append(steps, JSONStep{step[1] + step[2], atoi(step[3]), step[3] == "*"}), path[len(step[0]):]
	}
	return steps, ok
}
