package studio

import (
	"cmp"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/formats"
)

// ContractFile is a contract as a file to download.
type ContractFile struct {
	Filename string             `json:"filename"`
	Text     string             `json:"text"`
	Omitted  []contract.LeftOut `json:"omitted,omitempty"`
	// Problems are what a draft could not understand.
	Problems rules.Problems `json:"problems,omitempty"`
}

// Noted is the text under a comment for each clause that it leaves out.
func (f ContractFile) Noted() string {
	var notes strings.Builder
	for _, omission := range f.Omitted {
		notes.WriteString("# " + strings.Join(strings.Fields(omission.String()), " ") + "\n")
	}
	return notes.String() + f.Text
}

func contractFilename(id string, format contract.Format) string {
	return notInTableName.ReplaceAllString(strings.ToLower(id), "_") + "." + string(format) + ".yaml"
}

// ExportDQX is the format of a contract's rules, as a DQX checks file.
const ExportDQX contract.Format = "dqx"

// Export spells a version in a format; "" is its own, in which it comes back as it was written.
func (c *Contracts) Export(version rules.Version, to contract.Format) (file ContractFile, err error) {
	read := c.Read(version)
	whole := formats.File{Format: read.Format, Entries: []formats.Entry{{
		Contract: func() contract.Contract { return read.Contract }, Text: func() string { return read.Text },
	}}}
	if to = cmp.Or(to, read.Format); to == ExportDQX {
		file.Text, file.Omitted = whole.Rules(contract.RuleOptions{Locate: read.Locate})
	} else {
		file.Text, file.Omitted, err = whole.Export(to)
	}
	file.Filename = contractFilename(read.ID, to)
	return file, err
}
