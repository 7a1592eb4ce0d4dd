# A Linux to grade in, for macOS and Windows. It holds the grader and no solutions: see docs/security.md.
FROM python:3.12-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md LICENSE /kit/
COPY autograder /kit/autograder
RUN pip install --no-cache-dir /kit \
    && MPLCONFIGDIR=~/.cache/mlp-assignment-kit python -c "import matplotlib.pyplot"
WORKDIR /course
ENTRYPOINT ["autograder"]
