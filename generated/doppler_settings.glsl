// Generated from meta/doppler_settings.meta. Do not edit.
#define MAX_ENSEMBLE 1024
#define Mode_bmode 0
#define Mode_power 1
#define Mode_velocity 2
#define Mode_vector 3
#define Mode_xdoppler 4
#define Mode_ulm 5
#define ClutterFilter_none 0
#define ClutterFilter_polynomial 1
#define ClutterFilter_svd 2
#define ClutterFilter_butterworth 3
