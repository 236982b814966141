package scalar

import (
	"strconv"
	"testing"
)

func FuzzScalar(f *testing.F) {
	for _, seed := range []string{"1,234", "1.14E+18", "-7", `="12"`, "3.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cell := []byte(text)
		if count, fault := Count(cell, '.'); fault == 0 && (count < 1 || count > MaxCount) {
			t.Fatalf("took it for a count of %d", count)
		}
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(n, 10) == text && n != NoValue && HashID(cell) != HashInteger(n) {
			t.Fatal("an id differs as text and as a number")
		}
	})
}

func TestCount(t *testing.T) {
	for cell, want := range map[string]uint32{"3": 3, "3.0": 3, "1,200": 1200, "1 200": 1200, "'12": 12, "2.5": 0, "-1": 0, "many": 0} {
		if got, fault := Count([]byte(cell), '.'); got != want || (fault == 0) != (want > 0) {
			t.Errorf("%q: got %d, %v", cell, got, fault)
		}
	}
}
