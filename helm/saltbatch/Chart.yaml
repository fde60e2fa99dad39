apiVersion: v2
name: saltbatch
description: Runs Salt jobs across a fleet through a durable sliding window.
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.27.0-0"
keywords: [salt, rollout, patching]
