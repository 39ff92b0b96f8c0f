# Gold comes in tens, so `exact_change` is unreachable.
initial: town
vars: {gold: {type: int, min: 0, max: 100000}}
states: [town, shop, exact_change]
transitions:
  - {from: town, on: loot, do: gold += 10}
  - {from: town, on: treasure, do: gold += 250}
  - {from: town, on: enter, to: shop}
  - {from: shop, on: buy, when: gold >= 30, do: gold -= 30}
  - {from: shop, on: pay, when: gold == 995, to: exact_change}
  - {from: [shop, exact_change], on: leave, to: town}
