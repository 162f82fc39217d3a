"""A sound in, a word out. The sounds are generated: each syllable is its vowel's two tones."""

import math

import labkit
import torch
import torch.nn.functional as F
from labkit import _
from labtrain import accuracy, compare, fit, start, weights
from torch import nn

RATE, FRAME, T, H = 8000, 128, 20, 24  # Samples a second, samples a step, steps, hidden width.
BANDS = FRAME // 2 + 1
# Roughly the two resonances, in hertz, by which the ear tells vowels apart.
A, EO, I, U = (800, 1300), (600, 1000), (300, 2300), (350, 800)  # noqa: E741
# Each pair of words has the same vowels, so only their order tells the two apart.
WORDS = {"출발": (U, A), "좌우": (A, U), "정지": (EO, I), "이전": (I, EO)}


def generate(n):
    """Spectrograms (n, T, BANDS) of noisy words, spoken fast or slowly, high or low."""
    words = torch.randint(len(WORDS), (n,))
    lengths = torch.randint(T // 2, T + 1, (n,))
    tones = torch.tensor(list(WORDS.values()))[words] * (0.9 + 0.2 * torch.rand(n, 1, 1))
    sample = torch.arange(T * FRAME)
    syllables = torch.sin(2 * math.pi * tones[..., None] * sample / RATE).sum(dim=2)
    change = lengths[:, None] * FRAME * (0.35 + 0.3 * torch.rand(n, 1))
    sound = torch.where(sample < change, syllables[:, 0], syllables[:, 1])
    sound = (sound + torch.randn_like(sound)) * (sample < lengths[:, None] * FRAME)
    frames = sound.view(n, T, FRAME) * torch.hann_window(FRAME)
    return torch.fft.rfft(frames).abs() / 32, lengths, words


class Listener(nn.Module):
    def __init__(self, batched_lstm):
        super().__init__()
        self.batched_lstm = batched_lstm
        self.W_x, self.W_h = weights(BANDS, 4 * H), weights(H, 4 * H)
        self.b = nn.Parameter(torch.zeros(4 * H))
        self.head = nn.Linear(H, len(WORDS))

    def forward(self, spectra, lengths):
        _states, (h, _c) = self.batched_lstm(spectra, self.W_x, self.W_h, self.b, lengths)
        return self.head(h)


def nearest_average(train, spectra, lengths):
    """Guess from the spectrum averaged over time, which has no order in it."""
    known_spectra, known_lengths, known_words = train
    known = known_spectra.sum(dim=1) / known_lengths[:, None]
    typical = torch.stack([known[known_words == word].mean(dim=0) for word in range(len(WORDS))])
    return torch.cdist(spectra.sum(dim=1) / lengths[:, None], typical).argmin(dim=1)


def main():
    gated_cells = labkit.load("gated_cells.py", "batched_lstm")
    plt = labkit.pyplot()
    start()
    train, (spectra, lengths, words) = generate(1000), generate(400)
    model = Listener(gated_cells.batched_lstm)
    fit(model, lambda x, n, y: F.cross_entropy(model(x, n), y), *train, steps=200, rate=0.02)

    figure, (*panels, right) = plt.subplots(1, 5, figsize=(13, 4), width_ratios=[4, 4, 4, 4, 5])
    guesses = model(spectra, lengths).argmax(dim=-1)
    compare(
        right,
        _("Accuracy"),
        accuracy(guesses, words),
        _("the word with the nearest average spectrum"),
        accuracy(nearest_average(train, spectra, lengths), words),
    )
    names = list(WORDS)
    for word, axes in enumerate(panels):
        row = words.tolist().index(word)
        said, heard = names[word], names[guesses[row]]
        title = _("Said {said}, heard {heard}").format(said=said, heard=heard)
        print(title)
        extent = (0, 1000 * lengths[row].item() * FRAME / RATE, 0, RATE / 2)
        axes.imshow(spectra[row, : lengths[row]].T, origin="lower", aspect="auto", extent=extent)
        axes.set(title=title, xlabel="ms", ylabel="Hz", ylim=(0, 3000))
    labkit.save(figure, "spoken_word")


if __name__ == "__main__":
    labkit.run(main)
