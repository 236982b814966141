package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// A NATS account may require each stream to reserve its greatest size. Unless the operator gives
// one, a log gets a part of the account that leaves room for nine regions, or unboundedLog if it has no limit.
const accountParts, unboundedLog = 16, 256 << 20

// quota is the most bytes that a new log may hold, or 0 for no limit. The other streams get parts of it.
type quota int64

func (s *store) findQuota(ctx context.Context, asked int64) (quota, error) {
	var account *jetstream.AccountInfo
	err := persist(ctx, func(ctx context.Context) (err error) {
		account, err = s.js.AccountInfo(ctx)
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("asking for the NATS account's limits: %w", err)
	}
	limits, copies := account.Limits, int64(s.replicas)
	if tier, ok := account.Tiers[fmt.Sprint("R", s.replicas)]; ok {
		limits, copies = tier.Limits, 1 // a tier's limit is for one copy
	}
	if asked > 0 || !limits.MaxBytesRequired {
		return quota(asked), nil
	}
	size := cmp.Or(max(0, limits.MaxStore)/copies/accountParts, unboundedLog)
	return quota(min(size, cmp.Or(max(0, limits.StoreMaxStreamBytes), size))), nil
}

// limit bounds a stream. When it is full it refuses records, and drops none.
func (q quota) limit(config *jetstream.StreamConfig) {
	if q == 0 {
		return
	}
	config.MaxBytes, config.Discard = int64(q), jetstream.DiscardNew
	switch {
	case strings.HasPrefix(config.Name, snapshotStream("")):
		config.MaxBytes /= 2
	case strings.HasPrefix(config.Name, cursorStream("")):
		config.MaxBytes /= 8
	case config.Name == stateStream, config.Name == deskStream, config.Name == leaseStream:
		config.MaxBytes /= 4
	}
}

// explainQuota words a refusal for want of room, and returns any other error as it is.
func explainQuota(err error, what string) error {
	const noRoomInAccount, noRoomOnDisk, aboveLargestStream = 10002, 10047, 10122
	refused, ok := errors.AsType[*jetstream.APIError](err)
	switch {
	case !ok:
	case refused.Description == "maximum bytes exceeded": // it shares its code with every failed write
		return refuse(ErrDiskFull, "the JetStream stream of %s is full; raise its max_bytes", what)
	case refused.ErrorCode == noRoomInAccount, refused.ErrorCode == noRoomOnDisk, refused.ErrorCode == aboveLargestStream:
		return refuse(ErrDiskFull, "NATS has no room for %s (%s); raise its limits, or lower --nats-log-size", what, refused.Description)
	}
	return err
}
