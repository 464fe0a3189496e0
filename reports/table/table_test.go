package table

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

func TestWideCharactersLineUp(t *testing.T) {
	rows := New("NAME", "COMMITS", "NOTE").AlignRight(1)
	rows.Add("김하늘", "1,200", "")
	rows.Add("Zoe\u0308", "7", "new")
	want := "NAME    COMMITS  NOTE\n" +
		"김하늘    1,200\n" +
		"Zoe\u0308           7  new\n"
	if got := rows.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"v1.0 한글 👩\u200d💻":     "v1.0 한글 👩\u200d💻",
		"a\r\nb\tc\u2028d":     "a  b c d",
		"\x1b[2Jgone\u009b1m":  "�[2Jgone�1m",
		"left\u202ethgir\xff!": "left�thgir�!",
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	rows := New()
	rows.Add("=1+1", " @SUM(A1)", "\t+cmd", "-2", "-0.5", "-inf", `a,"b"`, "")
	var got strings.Builder
	if err := rows.WriteCSV(&got); err != nil {
		t.Fatal(err)
	}
	if want := `'=1+1,' @SUM(A1),' +cmd,-2,-0.5,'-inf,"a,""b""",` + "\n"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}

func TestFormats(t *testing.T) {
	for _, c := range [][2]string{
		{Int(357523), "357,523"},
		{Signed(840), "+840"}, {Signed(-1200), "-1,200"}, {Signed(0), "0"},
		{Decimal(1204.46), "1,204.5"}, {Decimal(-0.03), "0.0"}, {Percent(0.025), "2.5%"}, {Percent(0), "0.0%"}, {Percent(0.9999), "100.0%"},
		{Age(time.Second), "under a minute"}, {Age(time.Hour), "1 hour"}, {Age(47 * time.Hour), "47 hours"}, {Age(80 * time.Hour), "3 days"},
		{Maybe(nil, Int), "unknown"}, {Maybe(new(0), Int), "0"},
		{Plain[int](nil), ""}, {Plain(new(2000000)), "2000000"}, {Plain(new(0.25)), "0.25"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func FuzzCellsStayText(f *testing.F) {
	f.Add("=HYPERLINK(\"x\")\n\x1b]0;title\a\u2066")
	f.Fuzz(func(t *testing.T, cell string) {
		rows := New(cell, "last")
		line := strings.TrimSuffix(rows.String(), "\n")
		if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Errorf("%q is shown as %q", cell, line)
		}
		var written strings.Builder
		if err := rows.WriteCSV(&written); err != nil {
			t.Fatal(err)
		}
		records, err := csv.NewReader(strings.NewReader(written.String())).ReadAll()
		if err != nil || len(records) != 1 || len(records[0]) != 2 || strings.HasPrefix(records[0][0], "=") {
			t.Errorf("%q reads back as %q, %v", cell, records, err)
		}
	})
}
