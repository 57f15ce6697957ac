version: 1
mode: vote
weights: weight
normalize_to: 2
rules:
  - {id: voucher, when: {body: {has: voucher}}, then: bulk, weight: 1.5}
  - {id: members, when: {body.shown: {has: members}}, then: bulk, accuracy: 0.75}
  - {id: reception, when: {body: {has: reception}}, then: ham}
