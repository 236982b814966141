package live

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
)

// hasher keys the hashes of authors and ids, so that a guess at one cannot be
// checked against the stored posts without the key.
type hasher struct{ block cipher.Block }

// storedKey holds the key only if the operator gave none.
type storedKey struct {
	Key         string `json:"key,omitempty"`
	Fingerprint string `json:"fingerprint"`
}

func fingerprint(key string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte("fingerprint "+key)))
}

func loadHasher(ctx context.Context, store *store, key string) (hasher, error) {
	offer := storedKey{Fingerprint: fingerprint(key)}
	if key == "" {
		offer.Key = rand.Text()
		offer.Fingerprint = fingerprint(offer.Key)
	}
	message, err := jsonMessage(keySubject, offer)
	if err == nil {
		err = store.putFirst(ctx, stateStream, message)
	}
	if err != nil {
		return hasher{}, err
	}
	stored, _, err := load[storedKey](ctx, store, stateStream, keySubject)
	if err != nil {
		return hasher{}, err
	}
	if key == "" {
		key = stored.Key
	}
	if fingerprint(key) != stored.Fingerprint {
		return hasher{}, errors.New("the author key is not the one that the data was stored with")
	}
	secret := sha256.Sum256([]byte(key))
	block, err := aes.NewCipher(secret[:])
	return hasher{block}, err
}

// keyed returns the keyed form of a column of hashes. Zero, which means none, stays zero.
func (h hasher) keyed(hashes []uint64) []uint64 {
	var in, out [aes.BlockSize]byte
	keyed := make([]uint64, len(hashes))
	for i, hash := range hashes {
		if hash != 0 {
			binary.LittleEndian.PutUint64(in[:], hash)
			h.block.Encrypt(out[:], in[:])
			keyed[i] = max(1, binary.LittleEndian.Uint64(out[:]))
		}
	}
	return keyed
}
