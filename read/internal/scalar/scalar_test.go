package scalar

import (
	"strconv"
	"testing"

	"github.com/zeebo/xxh3"
)

func FuzzScalar(f *testing.F) {
	for _, seed := range []string{"1,234", "1.14E+18", "-7", `="12"`, "3.0", "0", "None", "alice", "alice ", "'alice"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cell := []byte(text)
		if name := identifier(cell); len(name) == 0 != (HashName(cell) == 0) || len(name) > 0 && HashName(cell) != max(xxh3.Hash(name), 1) {
			t.Fatalf("it is not hashed as %q", name)
		}
		count, fault := Count(cell, '.')
		if n, err := strconv.ParseUint(text, 10, 29); count > MaxCount || err == nil && (fault != 0 || uint64(count) != n) {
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
