package rules

// Size counts v and the values in it. Long text counts as one more for every 64 bytes.
func (v Value) Size() int {
	n := 1 + len(v.Text)/64
	for _, item := range v.Items {
		n += item.Size()
	}
	for _, field := range v.Fields {
		n += field.Value.Size()
	}
	return n
}
