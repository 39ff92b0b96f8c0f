doc: The screens of a small game. Pause suspends play, so the world is neither stepped nor rebuilt.
initial: menu
tick_rate: 10
params: {start: button, pause: button, quit: button, jump: button}
vars:
  lives: {type: int, min: 0, max: 3}
states:
  menu:
  play: {enter: [lives = 3, new_world], update: step_world}
  paused:
  game-over: {needs: {message: string}}
transitions:
  - {from: menu, when: pressed(start), to: play}
  - {from: play, when: lives == 0, to: game-over, with: {message: Out of lives}}
  - {from: play, when: pressed(pause), push: paused}
  - {from: play, when: pressed(jump), do: jump}
  - {from: play, on: crash, do: lives -= 1}
  - {from: paused, when: pressed(pause), pop: true}
  - {from: paused, when: pressed(quit), reset: menu}
  - {from: game-over, when: pressed(start), to: menu, doc: A held key does not skip the menu.}
