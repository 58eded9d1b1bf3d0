package table

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/credence/credence/internal/names"
	"github.com/credence/credence/internal/number"
)

// MaxWorkbookBytes bounds the unpacked size of an xlsx file.
const MaxWorkbookBytes = 500 << 20

// sheetSeparator separates the cells in sheetText.
const sheetSeparator = ','

const (
	zipMagic = "PK\x03\x04"
	// oleMagic starts an .xls file, and an xlsx file that has a password.
	oleMagic = "\xd0\xcf\x11\xe0"
)

func isWorkbook(data []byte) bool {
	return bytes.HasPrefix(data, []byte(zipMagic)) || bytes.HasPrefix(data, []byte(oleMagic))
}

// sheetText writes a workbook's sheet as CSV with a line for each row, so that it
// is read like any other table. Numbers are the stored ones, not the rounded ones
// that the sheet shows.
func sheetText(data []byte, options Options) (string, error) {
	if bytes.HasPrefix(data, []byte(oleMagic)) {
		return "", errors.New("this is an old .xls workbook, or has a password; save it as plain .xlsx or as CSV")
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		RawCellValue: true, UnzipSizeLimit: MaxWorkbookBytes, UnzipXMLSizeLimit: MaxWorkbookBytes,
	})
	if err != nil {
		return "", fmt.Errorf("it is not a readable xlsx workbook: %w", err)
	}
	defer book.Close()
	sheet, rows, err := chooseSheet(book, options.Sheet)
	if err != nil {
		return "", err
	}
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width*len(rows) > MaxCells {
		return "", fmt.Errorf("the sheet %q spans more than the limit of %d million cells", sheet, MaxCells/1_000_000)
	}
	showDates(book, sheet, rows, width)
	var text strings.Builder
	escape := strings.NewReplacer(`"`, `""`, "\r\n", " ", "\n", " ", "\r", " ")
	for _, row := range rows {
		for c := range width {
			if c > 0 {
				text.WriteByte(sheetSeparator)
			}
			if c < len(row) && strings.ContainsAny(row[c], "\",\r\n") {
				text.WriteString(`"` + escape.Replace(row[c]) + `"`)
			} else if c < len(row) {
				text.WriteString(row[c])
			}
		}
		text.WriteByte('\n')
	}
	return text.String(), nil
}

// chooseSheet returns the named sheet, or the only visible one that holds a table.
func chooseSheet(book *excelize.File, wanted string) (sheet string, rows [][]string, err error) {
	sheets := book.GetSheetList()
	if wanted != "" {
		i, err := names.Match("sheet", wanted, sheets)
		if err != nil {
			return "", nil, err
		}
		rows, err = book.GetRows(sheets[i])
		return sheets[i], rows, err
	}
	var tables []string
	for _, name := range sheets {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		cells, err := book.GetRows(name)
		if err != nil {
			return "", nil, fmt.Errorf("the sheet %q cannot be read: %w", name, err)
		}
		isTable := holdsTable(cells)
		if isTable {
			tables = append(tables, name)
		}
		if isTable || len(tables) == 0 && len(cells) > len(rows) {
			sheet, rows = name, cells
		}
	}
	if len(tables) > 1 {
		return "", nil, fmt.Errorf("several sheets hold tables; choose one of %s with --sheet", names.List(tables))
	}
	if sheet == "" {
		return "", nil, errors.New("the workbook has no visible sheet with cells")
	}
	return sheet, rows, nil
}

// holdsTable tells a table from a cover sheet or a page of notes.
func holdsTable(rows [][]string) bool {
	wide := 0
	for _, row := range rows {
		if len(row) > 1 && usedWidth(row[:len(row)-1]) > 0 {
			wide++
		}
	}
	return wide > 1
}

// showDates rewrites the columns whose numbers are formatted as dates.
func showDates(book *excelize.File, sheet string, rows [][]string, width int) {
	properties, _ := book.GetWorkbookProps()
	from1904 := properties.Date1904 != nil && *properties.Date1904
	isDate := map[int]bool{}
	for r, row := range rows {
		for c, cell := range row {
			serial, ok := number.Parse(cell)
			if !ok {
				continue
			}
			name, _ := excelize.CoordinatesToCellName(c+1, r+1)
			style, _ := book.GetCellStyle(sheet, name)
			if _, known := isDate[style]; !known {
				isDate[style] = isDateStyle(book, style)
			}
			if !isDate[style] {
				continue
			}
			if moment, err := excelize.ExcelDateToTime(serial, from1904); err == nil {
				row[c] = strings.TrimSuffix(moment.Round(time.Second).Format(time.DateTime), " 00:00:00")
			}
		}
	}
}

func isDateStyle(book *excelize.File, id int) bool {
	style, err := book.GetStyle(id)
	if err != nil {
		return false
	}
	if style.CustomNumFmt == nil {
		n := style.NumFmt
		return n >= 14 && n <= 17 || n == 22 || n >= 27 && n <= 31 || n == 36 || n >= 50 && n <= 58
	}
	return strings.Contains(strings.ToLower(*style.CustomNumFmt), "yy")
}
