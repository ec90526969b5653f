package dbt

import (
	"bytes"
	"compress/flate"
	"encoding/gob"
	"errors"
)

// declaration is a model's columns and constraints. Those of all models are most of what a manifest
// leaves in memory, so each model's are kept compressed until they are wanted.
type declaration struct {
	Columns []Column
	// Constraints holds the columns' own too.
	Constraints []Constraint
}

// packer reuses one compressor, which is costly to make.
type packer struct{ compressor *flate.Writer }

func (p *packer) pack(d declaration) ([]byte, error) {
	var packed bytes.Buffer
	if p.compressor == nil {
		p.compressor, _ = flate.NewWriter(&packed, flate.BestSpeed) // fails only for a level that does not exist
	}
	p.compressor.Reset(&packed)
	err := errors.Join(gob.NewEncoder(p.compressor).Encode(d), p.compressor.Close())
	return bytes.Clone(packed.Bytes()), err
}

// unpacked returns the model with its declaration, and with the tables that its constraints name.
func (m *Model) unpacked() *Model {
	if m.packed == nil {
		return m
	}
	whole := *m
	_ = gob.NewDecoder(flate.NewReader(bytes.NewReader(m.packed))).Decode(&whole.declaration) // pack wrote it
	m.tables.resolveConstraints(&whole)
	return &whole
}
