package table

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// numberTable writes a CSV of normal numbers with five decimals.
func numberTable(rows, columns int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for row := -1; row < rows; row++ {
		for c := range columns {
			if row < 0 {
				text = strconv.AppendInt(append(text, 'x'), int64(c), 10)
			} else {
				text = strconv.AppendFloat(text, float64(int(random.NormFloat64()*1e5))/1e5, 'f', -1, 64)
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
}

func BenchmarkLoad(b *testing.B) {
	plain := string(numberTable(500_000, 21))
	for _, dialect := range []struct {
		name string
		*strings.Replacer
	}{
		{"plain", strings.NewReplacer()},
		{"decimal-commas", strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n")},
		{"spaced", strings.NewReplacer(",", " ; ", "\n", " ; \n")},
	} {
		b.Run(dialect.name, func(b *testing.B) {
			path, text := filepath.Join(b.TempDir(), "numbers.csv"), dialect.Replace(plain)
			if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := Load(b.Context(), Options{}, path); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkReader(b *testing.B) {
	text := "Size,Complexity,Experience,Effort,Tooling\n" + strings.Repeat("high,,nominal,very_low,yes\n", 2000)
	options := Options{Known: []string{"Size", "Complexity", "Experience", "Effort", "Tooling", "Risk"}}
	b.ReportAllocs()
	for b.Loop() {
		r, err := NewReader(options, "cases", strings.NewReader(text))
		for err == nil {
			_, err = r.Read()
		}
		if err != io.EOF {
			b.Fatal(err)
		}
	}
}
