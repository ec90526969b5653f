package textfile

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"
)

// findDamage looks for what excelize would take for the end of a sheet: a bad checksum, or XML that breaks off.
func findDamage(path string, file *excelize.File) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, part := range archive.File {
		if err := readThrough(part, file); err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("%s: %w", part.Name, err)
		}
	}
	return nil
}

func readThrough(part *zip.File, file *excelize.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if name := strings.ToLower(part.Name); !strings.Contains(name, "worksheets/") || !strings.HasSuffix(name, ".xml") {
		_, err = io.Copy(io.Discard, content)
		return err
	}
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = file.CharsetReader
	for err == nil {
		_, err = decoder.Token()
	}
	return err
}
