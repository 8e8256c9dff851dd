package main

import (
	"fmt"
	"net/netip"
	"slices"

	"tailscale.com/net/tsaddr"
)

// policy is the part of a tailnet policy file that the stand-in enforces.
type policy struct {
	TagOwners     map[string][]string
	Grants        []grant
	funnelTag     string
	AutoApprovers struct {
		Routes   map[netip.Prefix][]string
		ExitNode []string
	}
}

// checkTags refuses tags that are undefined, or that c neither holds nor owns.
func (p policy) checkTags(c *client, tags []string) error {
	refused := slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		owners, defined := p.TagOwners[tag]
		return defined && (c.admin || slices.Contains(c.Tags, tag) || overlap(owners, c.Tags))
	})
	if len(refused) > 0 {
		return fmt.Errorf("requested tags %v are invalid or not permitted", refused)
	}
	return nil
}

func (p policy) approves(route netip.Prefix, tags []string) bool {
	if tsaddr.IsExitRoute(route) {
		return overlap(p.AutoApprovers.ExitNode, tags)
	}
	for within, approvers := range p.AutoApprovers.Routes {
		if within.Bits() <= route.Bits() && within.Contains(route.Addr()) && overlap(approvers, tags) {
			return true
		}
	}
	return false
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}
