/* gpumond, the demo's GPU monitor. Its readings are made up; its crash is real. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { GPU_COUNT = 4, REPORT_SIZE = 512 };

enum compute_mode { COMPUTE_DEFAULT, COMPUTE_PROHIBITED = 2, COMPUTE_EXCLUSIVE_PROCESS = 3 };

struct memory {
    unsigned long totalMib;
    unsigned long usedMib;
};

struct gpu {
    int index;
    char model[32];
    enum compute_mode mode;
    int temperature;
    double powerWatts;
    struct memory memory;
};

struct settings {
    const char *folder;
    int interval;
    int warnTemperature;
};

static struct settings settings = {"/etc/gpumond", 5, 85};

static struct gpu gpus[GPU_COUNT] = {
    {0, "NVIDIA A100 80GB PCIe", COMPUTE_DEFAULT, 61, 281.5, {81920, 61204}},
    {1, "NVIDIA A100 80GB PCIe", COMPUTE_DEFAULT, 63, 276.0, {81920, 61188}},
    {2, "NVIDIA A100 80GB PCIe", COMPUTE_EXCLUSIVE_PROCESS, 87, 296.0, {81920, 58211}},
    {3, "NVIDIA A100 80GB PCIe", COMPUTE_DEFAULT, 60, 284.25, {81920, 61196}},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t reportReady = PTHREAD_COND_INITIALIZER;
static char report[REPORT_SIZE];

/* Nobody wrote a text for a GPU that one process holds. */
static const char *overheatAdvice(enum compute_mode mode) {
    return mode == COMPUTE_DEFAULT ? " hot: drain the node" : NULL;
}

static void describeGpu(const struct gpu *gpu, char *line, size_t size) {
    int temperature = gpu->temperature;
    int limit = settings.warnTemperature;
    snprintf(line, size, "gpu%d: %d C", gpu->index, temperature);
    if (temperature > limit) {
        const char *advice = overheatAdvice(gpu->mode);
        strcat(line, advice);
    }
    strcat(line, "\n");
}

static void buildReport(int count) {
    char line[96] = "";
    pthread_mutex_lock(&lock);
    for (int index = 0; index < count; index++) {
        describeGpu(&gpus[index], line, sizeof line);
        strcat(report, line);
    }
    pthread_cond_broadcast(&reportReady);
    pthread_mutex_unlock(&lock);
}

static void *sampleGpus(void *unused) {
    for (sleep(1);; sleep((unsigned)settings.interval)) {
        buildReport(GPU_COUNT);
    }
    return unused;
}

static void *sendReports(void *unused) {
    pthread_mutex_lock(&lock);
    while (pthread_cond_wait(&reportReady, &lock) == 0) {
        fputs(report, stdout);
        report[0] = '\0';
    }
    return unused;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "-d") == 0) {
        settings.folder = argv[2];
    }
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 64 << 10);
    pthread_t thread;
    pthread_create(&thread, &small, sendReports, NULL);
    pthread_create(&thread, &small, sendReports, NULL);
    pthread_create(&thread, &small, sampleGpus, NULL);
    return pthread_join(thread, NULL);
}
