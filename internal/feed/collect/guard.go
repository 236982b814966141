package collect

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"
)

var errPrivate = errors.New("the feed leads to an address that is not public")

// guard lets requests go to the one host that the user named, and else only to public addresses.
// It looks at the address that is dialled, so it does not matter what a name resolved to before.
type guard struct {
	named    string
	resolver *net.Resolver
	// open goes through the user's proxy, if there is one.
	open, public *http.Transport
}

func newGuard(named *url.URL, resolver *net.Resolver) *guard {
	dialer := net.Dialer{Timeout: 30 * time.Second, Resolver: resolver, Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !isPublic(to.Addr()) {
			return errPrivate
		}
		return nil
	}}
	usual := http.DefaultTransport.(*http.Transport)
	g := &guard{named: named.Host, resolver: resolver, open: usual.Clone(), public: usual.Clone()}
	g.public.Proxy, g.public.DialContext = nil, dialer.DialContext
	return g
}

func (g *guard) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host == g.named {
		return g.open.RoundTrip(r)
	}
	if proxy, err := g.open.Proxy(r); proxy == nil && err == nil {
		return g.public.RoundTrip(r)
	}
	// A proxy dials for itself, and may be alone in knowing the outside's names.
	addresses, _ := g.resolver.LookupNetIP(r.Context(), "ip", r.URL.Hostname())
	if slices.ContainsFunc(addresses, func(ip netip.Addr) bool { return !isPublic(ip) }) {
		return nil, errPrivate
	}
	return g.open.RoundTrip(r)
}

// reserved are the ranges that are no part of the internet, though netip calls them neither private nor local.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"), netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("fec0::/10"),
}

// translated addresses end in the IPv4 address to which a NAT64 gateway takes them.
var translated = netip.MustParsePrefix("64:ff9b::/96")

func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	if translated.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(ip) })
}
