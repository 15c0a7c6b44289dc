"""MaskablePPO on the vector environment, for ppo.py. Importing this needs sb3-contrib."""

import time

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from hazari_ai import rl

CARDS, HAND, ACTIONS = 52, 13, 58
TURNS = 32  # at each table, between updates
REWARD_UNIT = 100  # points, so that values are near 1

# Where each part of an observation is in its vector.
SIZE = rl.gym_env(against="greedy").observation_space["observation"].shape[0]
AT = {name: torch.tensor(part.ravel()) for name, part in rl.unpack(np.arange(SIZE)).items()}


class Tables(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, which resets in the step that ends."""

    def __init__(self, count: int, rules: str, against: str, seed: int) -> None:
        self.env = rl.vector_env(count, rules, against=against)
        self.first_seed, self.scores = seed, []
        space = self.env.single_observation_space["observation"]
        super().__init__(count, space, self.env.single_action_space)

    def reset(self) -> np.ndarray:
        return self.env.reset(seed=self.first_seed)[0]["observation"]

    def step_async(self, actions: np.ndarray) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict]]:
        seen, rewards, ended, _, _ = self.env.step(self.actions)
        if ended.any():
            self.scores += rewards[ended].tolist()
            seen, _ = self.env.reset(options={"reset_mask": ended})
        return seen["observation"], rewards / REWARD_UNIT, ended, [{} for _ in ended]

    def env_method(self, name: str, *_: object, **__: object) -> object:
        return getattr(self.env, name)()

    def get_attr(self, name: str, indices: object = None) -> list[object]:
        return [getattr(self.env, name)] * self.num_envs

    def set_attr(self, name: str, value: object, indices: object = None) -> None:
        setattr(self.env, name, value)

    def env_is_wrapped(self, wrapper: type, indices: object = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        self.env.close()


def relations() -> torch.Tensor:
    """[card, other card, relation]: one suit, and each gap in rank up to 2, suited or not."""
    rank, suit = np.divmod(np.arange(CARDS), 4)
    suited, gaps = suit[:, None] == suit, [rank[:, None] - rank == gap for gap in range(-2, 3)]
    return torch.tensor(np.dstack([suited, *gaps, *(gap & suited for gap in gaps)])).float()


class Network(nn.Module):
    """One small network scores every loose card, by how it relates to the loose and open ones.

    A second, over the whole observation, scores the other actions. The value rests on both.
    """

    latent_dim_pi, latent_dim_vf = ACTIONS, 128

    def __init__(self) -> None:
        super().__init__()
        self.relations = relations().flatten(1)
        inputs = 2 * self.relations.shape[1] // CARDS + 3
        self.card = nn.Sequential(nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU())
        # The totals come last. They are 0 in every deal of training, so they are left out.
        self.whole = nn.Sequential(nn.Linear(SIZE - len(AT["totals"]), 64), nn.ReLU())
        self.pick, self.lay = nn.Linear(64, 1), nn.Linear(64, ACTIONS - CARDS)

    def forward(self, seen: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        loose, opened = seen[:, AT["loose"]], seen[:, AT["open"]]
        is_loose, cards = loose.topk(HAND)
        each = self.card(self._features(loose, opened, cards))
        whole = self.whole(seen[:, : -len(AT["totals"])])
        picks = torch.zeros_like(loose).scatter(1, cards, self.pick(each)[..., 0])
        hand = (is_loose[:, None] @ each)[:, 0] / HAND
        return torch.cat([picks, self.lay(whole)], 1), torch.cat([hand, whole], 1)

    def forward_actor(self, seen: torch.Tensor) -> torch.Tensor:
        return self(seen)[0]

    def forward_critic(self, seen: torch.Tensor) -> torch.Tensor:
        return self(seen)[1]

    def _features(
        self, loose: torch.Tensor, opened: torch.Tensor, cards: torch.Tensor
    ) -> torch.Tensor:
        rows = torch.arange(len(cards))[:, None]
        mates = [
            (x @ self.relations).unflatten(1, (CARDS, -1))[rows, cards] for x in (loose, opened)
        ]
        counts = torch.stack([loose.sum(1) / HAND, opened.sum(1)], 1)[:, None].expand(-1, HAND, -1)
        return torch.cat([*mates, counts, (cards // 4)[..., None] / 6 - 1], 2)


class Policy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = Network()

    def _build(self, lr_schedule: object) -> None:
        super()._build(lr_schedule)
        self.action_net = nn.Identity()  # the network gives the logits itself


def train(tables: Tables, steps: int, seed: int) -> MaskablePPO:
    """The model keeps each deal's score and the time taken, and is saved with them."""
    model = MaskablePPO(
        Policy,
        tables,
        learning_rate=lambda left: 0.003 * left,
        n_steps=TURNS,
        batch_size=tables.num_envs * TURNS // 16,
        n_epochs=2,
        gamma=1,
        ent_coef=0.005,
        policy_kwargs={"ortho_init": False},
        seed=seed,
        device="cpu",
    )
    start = time.process_time()
    model.learn(steps)
    model.scores, model.seconds = np.array(tables.scores, np.int16), time.process_time() - start
    return model
