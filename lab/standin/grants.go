package main

import (
	"slices"

	"tailscale.com/tailcfg"
)

// grant gives capabilities to the devices in Src towards those in Dst. Both list tags or "*".
type grant struct {
	Src, Dst []string
	App      tailcfg.PeerCapMap
}

// funnel lets devices tagged FrontEnd play Tailscale's public servers towards those tagged Target.
type funnel struct{ Target, FrontEnd string }

func (p *policy) allowFunnel(f funnel) {
	p.funnelTag = f.Target
	p.Grants = append(p.Grants, grant{
		Src: []string{f.FrontEnd}, Dst: []string{f.Target}, App: tailcfg.PeerCapMap{tailcfg.PeerCapabilityIngress: nil},
	})
}

func (d *device) in(selectors []string) bool {
	return slices.Contains(selectors, "*") || overlap(selectors, d.Tags)
}

// capabilityRules tells d what its peers may ask of it, and which of them are its relays. It needs mu held.
func (t *tailnet) capabilityRules(d *device) (rules []tailcfg.FilterRule) {
	add := func(from []string, capabilities tailcfg.PeerCapMap) {
		rule := tailcfg.FilterRule{CapGrant: []tailcfg.CapGrant{{Dsts: d.Addresses, CapMap: capabilities}}}
		for _, peer := range t.devices {
			if peer.in(from) {
				rule.SrcIPs = append(rule.SrcIPs, peer.Addresses[0].String(), peer.Addresses[1].String())
			}
		}
		rules = append(rules, rule)
	}
	for _, g := range t.policy.Grants {
		if d.in(g.Dst) {
			add(g.Src, g.App)
		}
		if g.App.HasCapability(tailcfg.PeerCapabilityRelay) && d.in(g.Src) {
			add(g.Dst, tailcfg.PeerCapMap{tailcfg.PeerCapabilityRelayTarget: nil})
		}
	}
	return rules
}
