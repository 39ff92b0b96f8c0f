# For the tests of `advance` and of saved text, in each language.
initial: lit
tick_rate: 50
params: {stamp: button}
vars: {stamps: {type: int, min: 0, max: 9}}
states: {lit: , burnt: , noted: {needs: {note: string}, data: {page: 1}}}
transitions:
  - {from: lit, after: 0.2s, to: burnt}
  - {from: [lit, burnt], when: pressed(stamp), do: stamps += 1}
