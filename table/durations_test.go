package table

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestDurationsAreHours(t *testing.T) {
	for cells, want := range map[string]string{
		"3:30|120:15|0:00:36|-":           "spent number: 3.5|120.25|0.01|",
		"3h 30m|45m|2 hours|1,5h|0|1h30m": "spent number: 3.5|0.75|2|1.5|0|1.5",
		"3h|1d 2h|4h":                     "spent category: 3h|1d 2h|4h",
		"1:75|2:30":                       "spent category: 1:75|2:30",
	} {
		if got := outcome(t, "spent;n\n"+strings.ReplaceAll(cells, "|", ";1\n")+";1\n", Options{}); !strings.HasPrefix(got, want+";") {
			t.Errorf("%s: got %s", cells, got)
		}
	}
	if got := outcome(t, "size,n\n1h,1\n2h,1\n", Options{Categories: []string{"size"}}); !strings.HasPrefix(got, "size category") {
		t.Errorf("got %s", got)
	}
}

func TestWorkbookTimesAreHours(t *testing.T) {
	text := workbook(t, [][]any{{"spent", "planned", "share"}, {1, 0.25, 0.25}, {3.5 / 24, 0.5, 0.5}}, func(book *excelize.File) error {
		format := "[h]:mm"
		elapsed, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		clock, _ := book.NewStyle(&excelize.Style{NumFmt: 20})
		_ = book.SetCellStyle("Sheet1", "B4", "B5", elapsed)
		return book.SetCellStyle("Sheet1", "C4", "C5", clock)
	})
	if got := outcome(t, text, Options{}); got != "spent number: 24|3.5; planned number: 6|12; share number: 0.25|0.5" {
		t.Errorf("got %s", got)
	}
}
